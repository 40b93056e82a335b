"""Building the model's objects from live objects and their source. `package.py` wires the parts."""
