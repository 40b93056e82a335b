"""Gathering `Insides`. It parses the package again, so it is done only on request."""
