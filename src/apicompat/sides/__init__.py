"""Getting an `Api` from any side: goldens, live code, a git ref, a wheel or a release.

`kinds` names the kinds of side, `loading` loads one, and `exclusions` says what a comparison of two
leaves out. `working_tree` and `drift` hold the pair that `check` and `update` are about.
"""
