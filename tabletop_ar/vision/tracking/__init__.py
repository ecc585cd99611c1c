"""One camera's tracker: frames in, reports of what that camera saw out. Start reading at `tracker.py`."""
