"""Judging goldens in TensorFlow's dialect, by restating them for the rules."""
