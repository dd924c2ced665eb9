"""Blind structures, read from the sheets that directors keep. docs/structures.md has the forms.

Not public: any release may change this package.
"""

from handforhand.sheets.reading import MOST_BYTES, Reading, read
from handforhand.sheets.rows import UnreadableSheet
from handforhand.sheets.writing import to_csv

__all__ = ["MOST_BYTES", "Reading", "UnreadableSheet", "read", "to_csv"]
