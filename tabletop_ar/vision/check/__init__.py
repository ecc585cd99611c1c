"""Checking whether a camera's set-up is good enough to play on, and saying what would help."""
