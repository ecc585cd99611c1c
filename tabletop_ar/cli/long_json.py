"""Printing JSON that is too long to hold in memory: 2,000 units make two million sightings."""

import json
import sys
from collections.abc import Iterator, Mapping
from typing import Any


def print_json(answer: Mapping[str, Any]) -> None:
    """Print a dict as JSON, writing any value that is an iterator as a list, an item at a time."""
    write = sys.stdout.write
    write("{")
    for place, (key, value) in enumerate(answer.items()):
        write(f"{', ' if place else ''}{json.dumps(key)}: ")
        if isinstance(value, Iterator):
            write("[")
            for index, item in enumerate(value):
                write(f"{', ' if index else ''}{json.dumps(item)}")
            write("]")
        else:
            write(json.dumps(value))
    write("}\n")
