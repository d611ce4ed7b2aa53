"""Model back ends, prompts and agents."""
