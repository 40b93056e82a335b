"""Planning the fixes that are certain, and writing them."""
