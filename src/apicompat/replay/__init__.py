"""Running one version's tests on another's code, and telling which public call behaves otherwise.

`runner.py` and what it imports run in the tests' own interpreter, on the same terms as the probe.
"""
