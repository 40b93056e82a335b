"""The user's project: its settings, metadata, packages, workspace and interpreter."""
