"""The model's values and types, built from the source and never from a live object."""
