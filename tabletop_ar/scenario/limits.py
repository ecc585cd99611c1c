"""The most that a scenario may hold. A usual game has 60 units and 20 terrain pieces, in a 12 kB file."""

from tabletop_ar.rules.profiles.values import LARGEST_COUNT as LARGEST_COUNT
from tabletop_ar.rules.profiles.values import LONGEST_NAME as LONGEST_NAME
from tabletop_ar.rules.profiles.weapons import LONGEST_LENGTH as LONGEST_LENGTH

MOST_UNITS = 2000
MOST_TERRAIN = 1000
MOST_DETACHMENTS = 2000
DEEPEST_NESTING = 12
MOST_SIDES = 32
MOST_ANCHORS = 200
MOST_CAMERAS = 8
MOST_ROSTERS = 64
MOST_OUTLINE_POINTS = 2000
MOST_TERRAIN_POINTS = 50_000
MOST_SQUARES_ALONG = 500
MOST_OBJECTIVES = 100
MOST_ZONES = 100

MOST_UNPACKED_BYTES = 20_000_000
"""All the parts of a workbook together."""
MOST_ROWS = 5000
MOST_COLUMNS = 100
"""Those further right are not read."""
