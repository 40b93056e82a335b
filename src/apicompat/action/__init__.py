"""What the GitHub action runs: the check, and then its comment on the pull request."""
