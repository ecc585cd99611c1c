"""Who has a seat in a game, kept in the record's folder so that a seat lasts until the game is resumed."""

import contextlib
import hashlib
import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tabletop_ar.game.record.actor import Actor
from tabletop_ar.game.record.folder import replace_file, unused
from tabletop_ar.game.viewer import Viewer
from tabletop_ar.problems import Problem

SEATS = "seats.json"
MOST_SEATS_A_SIDE = 32
_SECRET_BYTES = 16


class UsedLink(Problem):
    """Raised on joining by a link that has been used, or that was never made."""


class Seat(BaseModel):
    """One browser's place in a game. The browser holds the key, and only its hash is kept here."""

    model_config = ConfigDict(frozen=True)

    key_hash: str
    link_hash: str
    """Of the link that it came by."""
    side: str
    """A side's name, or "*" for a public screen."""
    name: str = ""
    admitted: bool = False

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.side)

    @property
    def actor(self) -> Actor:
        return Actor.player(self.side, self.name)


class SeatsFile(BaseModel):
    """The contents of seats.json. Add fields, never rename them."""

    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    game: str = Field(default_factory=lambda: secrets.token_hex(4), pattern="^[0-9a-f]{8}$")
    """Names the cookies, so that a phone keeps its seats in several games."""
    port: int = Field(default=0, ge=0, le=65535)
    """The one last listened on, which the phones' pages still point to."""
    needs_approval: bool = False
    seats: tuple[Seat, ...] = ()

    @classmethod
    def read(cls, folder: Path | None) -> Self:
        """A game's seats; none if it has no such file. Raises `Problem` if the file cannot be read."""
        if folder is None or not (folder / SEATS).exists():
            return cls()
        try:
            return cls.model_validate_json((folder / SEATS).read_bytes())
        except (OSError, ValidationError):
            raise Problem(
                f"{folder / SEATS} is damaged or from a newer version, so the players must join again."
            ) from None


class SeatBook:
    """A game's seats and its unused links. Any thread may call it, but a change waits for the disk."""

    def __init__(self, folder: Callable[[], Path | None], changed: Callable[[], object]) -> None:
        """`folder` gives the record's folder, which can change during a game."""
        self.warning = ""
        """Why seats were not read or will not be remembered."""
        self._folder, self._changed = folder, changed
        self._lock = threading.RLock()
        self._links: dict[str, str] = {}
        try:
            self.stored = SeatsFile.read(folder())
        except Problem as problem:
            self.stored, self.warning = SeatsFile(), str(problem)
            if place := folder():
                with contextlib.suppress(OSError):
                    (place / SEATS).rename(unused(place / SEATS, ".json"))

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.stored.seats

    def link_token(self, side: str) -> str:
        """The secret in a side's link. It stays the same until it is used, and is never stored."""
        return self._links.setdefault(side, secrets.token_urlsafe(_SECRET_BYTES))

    def find(self, key: str) -> Seat | None:
        """The seat that a browser's key opens."""
        wanted = hash_of(key)
        return next((seat for seat in self.seats if seat.key_hash == wanted), None)

    def side_invited_by(self, token: str) -> str | None:
        """The side whose unused link has this secret."""
        wanted = hash_of(token)
        return next((side for side, link in tuple(self._links.items()) if hash_of(link) == wanted), None)

    def join(self, token: str, name: str, admitted: bool, former: Seat | None = None) -> tuple[str, Seat]:
        """Use up a link, and return the new seat's key with the seat. A browser gives up its `former` one."""
        with self._lock:
            if (side := self.side_invited_by(token)) is None:
                raise UsedLink
            others = tuple(seat for seat in self.seats if seat != former)
            if sum(seat.side == side for seat in others) >= MOST_SEATS_A_SIDE:
                raise Problem("There are no seats left. Ask the referee to remove one that is not in use.")
            del self._links[side]
            key = secrets.token_urlsafe(_SECRET_BYTES)
            seat = Seat(
                key_hash=hash_of(key), link_hash=hash_of(token), side=side, name=name, admitted=admitted
            )
            self.store(seats=(*others, seat))
            return key, seat

    def change(self, seat: Seat, **fields: Any) -> None:
        """Give a seat new values, unless it has been removed."""
        with self._lock:
            self.store(
                seats=tuple(
                    each.model_copy(update=fields) if each.key_hash == seat.key_hash else each
                    for each in self.seats
                )
            )

    def remove(self, seat: Seat) -> None:
        """Take a seat away. Its browser needs a new link to come back."""
        with self._lock:
            self.store(seats=tuple(each for each in self.seats if each.key_hash != seat.key_hash))

    def store(self, **fields: Any) -> None:
        """Change fields of the file and write it. If that fails, play goes on and `warning` says so."""
        with self._lock:
            self.stored = self.stored.model_copy(update=fields)
            if folder := self._folder():
                try:
                    replace_file(folder / SEATS, self.stored.model_dump_json(indent=1).encode())
                except OSError as error:
                    self.warning = (
                        f"{folder / SEATS} cannot be written ({error.strerror or error}), "
                        "so the players must join again when the game is resumed."
                    )
        self._changed()


def hash_of(secret: str) -> str:
    """A secret as it is stored and compared. Secrets are random, so they need no salt."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
