"""Importing the package, and looking at its live objects without running them."""
