"""What other Pythons, platforms and sets of extras would make of the package."""
