"""Getting the API of live code, by running the probe."""
