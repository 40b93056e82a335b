"""Golden files: their schema, their text, their names and their folder."""
