"""What a page may send, with the limits on each value."""

import unicodedata
from typing import Annotated, Any, Literal, TypeVar

from aiohttp import web
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from tabletop_ar.network.guards import Refused, read_body

MOST_BYTES = 16_000
LONGEST_NAME = 30
LONGEST_TEXT = 1000
_MOST_IN_A_LIST = 200


def _one_line(text: str) -> str:
    """Text without line breaks or control codes, which could pass for a second line of the log."""
    hidden = ("RLO", "LRO", "RLE", "LRE", "RLI", "LRI", "FSI")
    kept = (
        " " if unicodedata.category(letter) == "Cc" or unicodedata.bidirectional(letter) in hidden else letter
        for letter in text
    )
    return " ".join("".join(kept).splitlines()).strip()


OneLine = Annotated[str, Field(max_length=LONGEST_TEXT), AfterValidator(_one_line)]
PlayerName = Annotated[str, Field(max_length=LONGEST_NAME), AfterValidator(_one_line)]
Inches = Annotated[float, Field(ge=-10_000, le=10_000)]
_Single = OneLine | bool | Annotated[int, Field(ge=-(10**9), le=10**9)] | float
_Argument = _Single | Annotated[list[_Single], Field(max_length=_MOST_IN_A_LIST)] | None


class Message(BaseModel):
    """The base of every request's JSON."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class JoinMessage(Message):
    """The secret from a link."""

    token: OneLine
    name: PlayerName = ""


class NameMessage(Message):
    """The name that a player goes by."""

    name: Annotated[PlayerName, Field(min_length=1)]


class OrderMessage(Message):
    """An action to take or to preview."""

    action: OneLine
    arguments: Annotated[dict[OneLine, _Argument], Field(max_length=30)] = {}
    dice: Any = None
    """Only so that it can be refused: the program rolls for players."""


class Viewport(Message):
    """The part of the table that a page shows."""

    width: Annotated[int, Field(ge=40, le=4000)]
    height: Annotated[int, Field(ge=40, le=4000)]
    centre: tuple[Inches, Inches]
    scale: Annotated[float, Field(ge=0.05, le=400)]
    """Pixels to an inch."""
    turns: Literal[0, 1, 2, 3] = 0
    """The edge at the bottom of the screen: near, right, far or left."""
    ink: Annotated[float, Field(ge=0.5, le=4)] = 1.0
    """How much to enlarge lines and letters."""
    dark: bool = False


class Trial(Message):
    """A place at which the selected units are being tried."""

    to: tuple[Inches, Inches]
    turn: Annotated[float, Field(ge=-360, le=360)] = 0.0
    """Degrees anticlockwise from their present headings."""


class Attention(Message):
    """What a player has selected, and the aids that are on."""

    selected: Annotated[tuple[OneLine, ...], Field(max_length=_MOST_IN_A_LIST)] = ()
    pair: tuple[OneLine, OneLine] | None = None
    trial: Trial | None = None
    ruler: Annotated[tuple[OneLine | tuple[Inches, Inches], ...], Field(max_length=2)] = ()
    """Its ends: units' ids, or places."""
    rings: Annotated[str, Field(max_length=60)] = ""
    """As typed."""


class WatchMessage(Message):
    """A page's request to be told when what it shows has changed."""

    public: bool = False
    """Whether it asks as the public screen."""
    wait: bool = False
    """Whether to wait for a change, if there is none yet."""
    viewport: Viewport | None = None
    attention: Attention = Attention()
    have: Annotated[dict[OneLine, OneLine], Field(max_length=10)] = {}
    """The digest of each part that it already has."""


class FormMessage(Message):
    """A request for an action's form, filled in from the selection."""

    action: OneLine
    attention: Attention = Attention()


MessageT = TypeVar("MessageT", bound=Message)


async def read_message(request: web.Request, kind: type[MessageT]) -> MessageT:
    """A request's JSON. Anything else is refused, with the first thing that is wrong in it."""
    try:
        return kind.model_validate_json(await read_body(request, MOST_BYTES))
    except ValidationError as error:
        first = error.errors()[0]
        where = ", ".join(str(part)[:40] for part in first["loc"][:2]) or "the request"
        raise Refused(400, f"That cannot be read ({where}: {first['msg']}). Correct it.") from None
