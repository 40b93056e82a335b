"""Callers' files, their syntax and their scopes. Nothing here knows of the library."""
