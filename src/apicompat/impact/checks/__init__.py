"""Judging each use of the library."""
