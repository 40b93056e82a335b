"""The parameters that a docstring describes, with one reader for each style."""
