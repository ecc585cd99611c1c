"""The state of a game as plain JSON, in sections of keyed values.

A record stores changes to these facts, never the commands that caused them, so no action is ruled on
again and an old game opens unchanged after a rule changes. `sections.py` declares the sections.
"""

import json
from collections.abc import Mapping
from typing import Any

Facts = Mapping[str, Mapping[str, Any]]
Changes = dict[str, dict[str, Any]]
"""New values by section and key; None deletes."""


def pair_key(first: str, second: str) -> str:
    """One key for two names, whatever letters they hold."""
    return json.dumps([first, second], ensure_ascii=False)


def pair_from(key: str) -> tuple[str, str]:
    """The two names in a `pair_key`."""
    first, second = json.loads(key)
    return (first, second)


def changed(facts: Facts, changes: Facts) -> Facts:
    """Apply changes to facts. The result shares every untouched section and value with the old."""
    result = dict(facts)
    for name, values in changes.items():
        section = {**facts.get(name, {}), **values}
        for key, value in values.items():
            if value is None:
                del section[key]
        result[name] = section
    return result


def values_before(facts: Facts, changes: Facts) -> Changes:
    """The changes that would reverse these ones."""
    return {name: {key: facts.get(name, {}).get(key) for key in values} for name, values in changes.items()}


def reverted(now: Any, after: Any, before: Any) -> Any:
    """Take back a change from `before` to `after`, keeping whatever the camera has changed since."""
    if now == after:
        return before
    if isinstance(now, dict) and isinstance(after, dict) and isinstance(before, dict):
        merged = {key: reverted(now.get(key), after.get(key), before.get(key)) for key in now | before}
        return {key: value for key, value in merged.items() if value is not None}
    return now
