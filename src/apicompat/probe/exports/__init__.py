"""The public names of each module, as this host has imported it."""
