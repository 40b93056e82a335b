"""What the probe takes from outside, and the record that it keeps of that."""
