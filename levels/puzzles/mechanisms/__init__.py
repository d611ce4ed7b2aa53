"""The built-in mechanisms, one module each."""
