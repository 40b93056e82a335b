"""The rules: pure functions from an old and a new API to findings, one module for each subject.

`comparison.py` walks both APIs and hands each changed object to a table of checks as a `Pair`. A
check claims the fields that it has judged, and `pair.py` warns of every other difference.
"""
