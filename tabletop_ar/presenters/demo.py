"""The card that says what the demo is showing, and what to try next."""

from dataclasses import dataclass

from tabletop_ar.presenters.alerts import LOOK_BACK, Alert
from tabletop_ar.presenters.players import INVITE
from tabletop_ar.rules.outcomes import Choice


@dataclass(frozen=True)
class DemoCaption:
    """What to watch for in one part of the demo."""

    at: float
    """Seconds into the video."""
    title: str
    text: str


def demo_card(caption: DemoCaption, game_over: bool) -> Alert:
    """The caption's card. At the end it offers the players' phones, which are not served until then."""
    choices = (Choice("Open on a phone…", INVITE), Choice("Look back", LOOK_BACK)) if game_over else ()
    return Alert(caption.title, "plain", choices, dismissible=True, reasons=(caption.text,))
