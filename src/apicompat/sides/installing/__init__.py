"""Making a virtual environment and installing into it, with pip or uv."""
