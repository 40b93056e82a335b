"""Which lines of callers' code a change of the API breaks. Their code is read, never run."""
