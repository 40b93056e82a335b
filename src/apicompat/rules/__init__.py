"""The rules: pure functions from an old and a new API to findings, one module for each subject.

`comparison.py` walks both APIs and hands each changed object to the rules as a `Pair`. A rule
claims the fields that it has judged, and `backstop.py` warns of every other difference.
"""
