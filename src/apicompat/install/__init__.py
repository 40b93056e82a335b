"""Installing and building with uv, from the indexes that the user's settings name."""
