"""Importing the package, and judging each import that fails."""
