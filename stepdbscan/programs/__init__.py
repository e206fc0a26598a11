"""A student's program, taken as it is: loading it, calling it, reading its result, watching it.

`Program` in `program.py` ties these together. Nothing here knows how DBSCAN works.
"""
