"""What each of a caller's expressions stands for."""
