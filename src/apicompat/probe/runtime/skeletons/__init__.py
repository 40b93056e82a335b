"""Objects made from source alone, for definitions that don't run on every host.

A skeleton has the parameters, the bases and the members of the real thing, and none of its code. So
making one runs nothing of the package's, and `describe/` treats it like any live object.
"""
