"""Committed lists of the findings that a project has decided to live with."""
