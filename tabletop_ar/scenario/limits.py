"""The most that a scenario may hold. A usual game has 60 units and 20 terrain pieces, in a 12 kB file."""

MOST_UNITS = 2000
MOST_TERRAIN = 1000
MOST_SIDES = 32
MOST_ANCHORS = 200
MOST_CAMERAS = 8
MOST_ROSTERS = 64
MOST_OUTLINE_POINTS = 2000
MOST_TERRAIN_POINTS = 50_000
MOST_SQUARES_ALONG = 500
MOST_WEAPONS = 40
MOST_BANDS = 12
MOST_COUNTERS = 20
LARGEST_COUNT = 9999
LONGEST_NAME = 200
LONGEST_LENGTH = 2400.0
"""Inches: 200 ft, a sports hall."""

MOST_UNPACKED_BYTES = 20_000_000
"""All the parts of a workbook together."""
MOST_ROWS = 5000
MOST_COLUMNS = 100
"""Those further right are not read."""
