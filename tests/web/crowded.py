"""A crowded game on the demo's terrain: companies of ten, each side with one of them hidden."""

from dataclasses import replace
from importlib.resources import files

from tabletop_ar.scenario.files.reading import read_scenario_file
from tabletop_ar.table.pieces import Base, Unit, placed_by_hand
from tabletop_ar.table.pose import Pose

MODELS = {"German": ("Panther", "Grenadiers", "Pak 40"), "Soviet": ("T-34", "Rifles", "ZiS-3")}
KINDS = ("vehicle", "infantry", "gun")


def crowded(companies_a_side=3):
    demo = read_scenario_file(files("tabletop_ar") / "samples" / "demo.toml").scenario
    units = []
    for side, models in MODELS.items():
        for company in range(companies_a_side):
            model, across = models[company % 3], min(companies_a_side, 5)
            x, y = 72 * (company % across + 0.5) / across, 14 - 7 * (company // across)
            for n in range(10):
                at = (x + 1.7 * (n % 5 - 2), y - 2 * (n // 5))
                name = f"{model} {company + 1}{n:02}"
                unit = Unit(
                    id=name,
                    name=name,
                    side=side,
                    type=KINDS[company % 3],
                    base=Base(0.8, 1.2, round=False) if company % 3 == 0 else Base(),
                    detachment=f"{company + 1}. {model} Company",
                    hidden=company == 2,
                )
                pose = Pose(*at, 90) if side == "German" else Pose(72 - at[0], 48 - at[1], 270)
                units.append(placed_by_hand(unit, pose))
    return replace(demo, units=tuple(units), detachments=(), objectives=(), turns=None, briefing="")
