"""Games begun from the scenarios that showed the first release's faults."""

from pathlib import Path

from tabletop_ar.game.session import Session
from tabletop_ar.scenario.files.reading import parse_scenario
from tests.rules.play import Game

FAULTS = Path(__file__).parent.parent / "fixtures" / "faults"


def scenario_from(name, more="", **replaced):
    text = (FAULTS / f"{name}.toml").read_text(encoding="utf-8")
    for old, new in replaced.items():
        text = text.replace(old, new)
    return parse_scenario(f"{text}\n{more}", FAULTS / f"{name}.toml").scenario


class FaultGame(Game):
    def __init__(self, name, more="", **replaced):
        self.session = Session.start(scenario_from(name, more, **replaced), seed=1)

    def go_on_to(self, phase):
        """Whatever dice are wanted: the first side wins the initiative, and gets four activations."""
        while True:
            self.act("next-phase", *((6, 1) if self.session.position.phase == "Artillery" else (2, 2, 2, 2)))
            if self.session.position.phase == phase:
                return self
