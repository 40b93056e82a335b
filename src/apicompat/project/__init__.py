"""The user's project: its configuration, packages, interpreter and git history."""
