"""On which Pythons a release no longer works, as far as its source shows."""
