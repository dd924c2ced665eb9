"""One file for each format: its terms, and its answers to the questions in `format.py`."""
