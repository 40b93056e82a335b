"""What the package's source says. Nothing here imports the package or looks at a live object."""
