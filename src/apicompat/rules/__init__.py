"""The rules: pure functions from an old and a new API to findings, one module per subject."""
