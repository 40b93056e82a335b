"""Following the package's functions through their source, with none of their effects.

Nothing is called but a few pure functions, such as `sorted` and the methods of `str`. Any other
call gives `UNKNOWN`, as does all that comes from outside the package, so that every host gets the
same answer. Both sides of an unknown test are followed, each under a `Doubt`.
"""
