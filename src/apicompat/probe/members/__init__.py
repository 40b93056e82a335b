"""The model's functions and attributes, built from live objects and their statements."""
