"""The probe: imports a package and reads its source, inside the project's own interpreter.

It runs as a child process on Python 3.10 and later, uses the standard library alone, and imports
its own modules relatively, because it is loaded under another name than `apicompat.probe`.
"""
