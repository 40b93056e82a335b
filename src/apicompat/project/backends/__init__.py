"""Where each build back end's settings say that the packages are."""
