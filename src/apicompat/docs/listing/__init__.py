"""The API reference: reading it, with one reader for each format, and checking it."""
