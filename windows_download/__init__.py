"""Builds the Windows download, on any system: `python3 -m tabletop_ar.start windows-download`."""
