"""The order in which to hand out tag ids, so that those in play look least alike when blurred.

`python -m tabletop_ar.vision.readers.id_order` works the order out and rewrites tag_ids.json.
"""

import json
from collections.abc import Container, Iterator
from functools import cache
from pathlib import Path

from tabletop_ar.table.layout import Family

ORDER_FILE = Path(__file__).with_suffix(".json")


@cache
def tag_order(family: Family) -> tuple[int, ...]:
    """Every id of the family, the most distinct first."""
    return tuple(json.loads(ORDER_FILE.read_text(encoding="utf-8"))[family])


def free_tags(family: Family, taken: Container[int]) -> Iterator[int]:
    """The ids not yet in use, best first."""
    return (tag for tag in tag_order(family) if tag not in taken)
