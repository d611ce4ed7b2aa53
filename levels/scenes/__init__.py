"""Three-dimensional rooms."""
