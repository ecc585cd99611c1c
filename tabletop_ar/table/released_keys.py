"""Keeps the three rule keys that release 1.0 made fields of a side, a unit and a terrain piece.

Rule systems declare them like any other key, and their values are in `keys`. Other packages may still
read and pass them as fields, and game records still store them as fields.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, TypeVar, get_args

_Class = TypeVar("_Class", bound=type[Any])
_RELEASED: dict[type, tuple[str, Any]] = {}


def released_key(name: str, default: Any) -> Callable[[_Class], _Class]:
    """Let a dataclass with `keys` go on taking and giving that key as if it were a field."""

    def decorate(kind: _Class) -> _Class:
        plain_init = kind.__init__

        @wraps(plain_init)
        def init(self: object, *arguments: Any, **named: Any) -> None:
            plain_init(self, *arguments, **(with_key_inside(kind, named) if name in named else named))

        def read(self: Any) -> Any:
            value = self.keys.get(name, default)
            return tuple(value) if isinstance(value, list) else value

        _RELEASED[kind] = (name, default)
        kind.__init__ = init
        setattr(kind, name, property(read))
        return kind

    return decorate


def with_key_inside(kind: type, fields: dict[str, Any]) -> dict[str, Any]:
    """Stored fields with the released key moved into `keys`, unless it has its default value."""
    name, default = _RELEASED[kind]
    if name not in fields:
        return fields
    keys = {key: value for key, value in fields.get("keys", {}).items() if key != name}
    if fields[name] != default:
        keys[name] = fields[name]
    return {key: value for key, value in fields.items() if key != name} | {"keys": keys}


def with_key_outside(kind: type, fields: dict[str, Any]) -> dict[str, Any]:
    """Fields as a record stores them: the released key beside `keys`, not in it."""
    name, default = _RELEASED[kind]
    keys = dict(fields["keys"])
    return fields | {name: keys.pop(name, default), "keys": keys}


SmokeKind = Literal["light", "heavy", "white-phosphorus", "dual-spectrum", "shtora"]
SMOKE_KINDS: tuple[SmokeKind, ...] = get_args(SmokeKind)
"""The release's names for the values of `smoke`, which other packages may import from `pieces`."""
