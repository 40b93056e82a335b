"""Where the user gets packages from, as the settings of pip, uv and other tools say."""
