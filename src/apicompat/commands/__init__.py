"""What each command does, free of the command line, so that the pytest plugin can do it too."""
