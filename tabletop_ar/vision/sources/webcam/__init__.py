"""Webcams: opening one, choosing its mode, and locking its focus and exposure."""
