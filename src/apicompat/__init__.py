"""Guards a library's public API with golden files."""
