"""Comparing goldens of format 1 with an API of format 2.

Where live code meets such goldens in `check` or at the gate, the probe simply records what format 1
did. This package serves the rest, such as `diff` of two folders. It restates the newer side, and
where that can't tell what format 1 would have recorded, it takes the older side's word.
"""
