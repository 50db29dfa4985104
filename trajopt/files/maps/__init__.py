"""Maps in other programs' formats, read into the tables of a problem file.

A new format is one module here, and one entry in `formats.FORMATS`.
"""
