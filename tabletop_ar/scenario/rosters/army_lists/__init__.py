"""Army builders' exports, read as rosters with a row for each model. Start at `reading.py`."""
