"""`apicompat docs`: docstrings and the API reference, checked against the true public API."""
