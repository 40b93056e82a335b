"""Every call to git. None changes the user's repository, so all are safe inside a hook."""
