"""The data that the probe and the tool share. Standard library, Python 3.10, relative imports."""
