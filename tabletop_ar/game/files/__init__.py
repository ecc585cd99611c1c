"""What a user types or saves: scenarios, rosters, armies and terrain pieces."""

from tabletop_ar.game.files.anchors import standard_anchors
from tabletop_ar.game.files.checks import check_scenario
from tabletop_ar.game.files.reading import read_scenario

__all__ = ["check_scenario", "read_scenario", "standard_anchors"]
