"""Which battery an action means, whose it is, and what it has done this turn."""

from dataclasses import dataclass
from typing import Any

from tabletop_ar.problems import suggestion
from tabletop_ar.rules.air_recon.declarations import UNNAMED_BATTERY
from tabletop_ar.rules.air_recon.state import ReconState
from tabletop_ar.rules.outcomes import Remember
from tabletop_ar.rules.wording import listed


@dataclass(frozen=True)
class Battery:
    """One side's battery, in the current turn."""

    state: ReconState
    name: str
    side: str | None
    """None if nothing shows whose it is."""

    @property
    def aim(self) -> dict[str, Any] | None:
        """Its name, `at`, `radius` and whether it has `fired`, once it has been adjusted or fired."""
        return aims_of(self.state, self.side).get(_key(self.name)) if self.side else None

    @property
    def responded(self) -> bool | None:
        """The result of its response roll; None if there has been none."""
        return _this_turn(self.state, "responses", self.side).get(_key(self.name)) if self.side else None

    def with_aim(self, aim: dict[str, Any]) -> Remember:
        return self._note("aims", aim)

    def with_response(self, success: bool) -> Remember:
        return self._note("responses", success)

    def why_unknown(self) -> str:
        """The refusal if its side lists batteries and this is not one of them."""
        names = self.state.batteries(self.side) if self.side else ()
        if not names or self.name in names:
            return ""
        if self.name == UNNAMED_BATTERY:
            return f"Say which of {self.side}'s batteries it is: {listed(names, 'or')}."
        return f'{self.side} has no battery called "{self.name}". {suggestion(self.name, names)}'

    def _note(self, what: str, value: object) -> Remember:
        assert self.side is not None
        batteries = _this_turn(self.state, what, self.side) | {_key(self.name): value}
        return self.state.note(what, self.side, {"batteries": batteries}, (self.side,))


def find_battery(state: ReconState, name: str, side: str | None) -> Battery:
    """The battery of that name, spelt as its side lists it. With no side given, the likeliest side's."""
    side = side or _likeliest_side(state, name)
    names = state.batteries(side) if side else ()
    if name == UNNAMED_BATTERY and len(names) == 1:
        return Battery(state, names[0], side)
    return Battery(state, next((each for each in names if _key(each) == _key(name)), name), side)


def battery_names(state: ReconState) -> list[str]:
    """The names that the sides list, and any others used this turn. A side with an aircraft comes first."""
    sides = sorted(state.sides, key=lambda side: side not in state.flying)
    names = [name for side in sides for name in state.batteries(side)]
    names += [aim["name"] for side in sides for aim in aims_of(state, side).values()]
    return list(dict.fromkeys(names))


def aims_of(state: ReconState, side: str) -> dict[str, dict[str, Any]]:
    """This turn's adjusted and fired batteries, by name in lower case."""
    return _this_turn(state, "aims", side)


def _likeliest_side(state: ReconState, name: str) -> str | None:
    """Each clue narrows the sides, unless it would leave none. None if several are left."""
    key, sides = _key(name), state.sides
    clues = [
        {side for side in sides if key in map(_key, state.batteries(side))},
        {side for side in sides if key in aims_of(state, side) | _this_turn(state, "responses", side)},
        set(state.flying),
    ]
    if state.options["adjust_without_aircraft"] and not state.flying:
        clues += [set(filter(state.batteries, sides)), set(filter(state.staff_orders, sides))]
    for clue in clues:
        sides = [side for side in sides if side in clue] or sides
    return sides[0] if len(sides) == 1 else None


def _this_turn(state: ReconState, what: str, side: str) -> dict[str, Any]:
    return dict(kept["batteries"]) if (kept := state.this_turn(what, side)) else {}


def _key(name: str) -> str:
    return name.casefold()
