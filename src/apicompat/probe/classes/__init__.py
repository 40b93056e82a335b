"""The model's classes: their bases, their fields and the members that each one lists."""
