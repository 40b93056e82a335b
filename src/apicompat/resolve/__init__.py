"""Questions about an API as its users meet it: aliases, inheritance, subtyping and calls."""
