"""How few pixels a tag may span. The measurements are in docs/measurements/small-tags.md."""

from tabletop_ar.table.layout import Family

RELIABLE_PIXELS: dict[Family, float] = {"tag36h11": 11.0, "tagStandard41h12": 8.0}
"""Across the tag's stated size, along its shorter side in the picture: over 99 in 100 were read."""
MARGINAL_PIXELS: dict[Family, float] = {"tag36h11": 9.0, "tagStandard41h12": 6.5}
"""Over nine in ten were read."""
