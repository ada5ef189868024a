"""The students' self-check. `release.bundle` packs it, with all that it imports, into their one file selfcheck.py.

So it may import only NumPy, the standard library and our modules that do the same, and must run on Python 3.10.
"""
