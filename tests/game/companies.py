"""Games of whole detachments, round the ridge of `games`."""

from dataclasses import replace

from tests.game.games import scenario, unit


def squad(name, side, at, count=5, step=(0, 1.5), kind="vehicle", stem=None, **more):
    """Models on 1 in bases, in a line from `at`."""
    return [
        unit(
            f"{stem or name} {n + 1}",
            side,
            (at[0] + n * step[0], at[1] + n * step[1]),
            kind,
            detachment=name,
            **more,
        )
        for n in range(count)
    ]


def game_of(*squads, declared=(), rules=("line-of-sight",), terrain=None):
    game = scenario(*(model for models in squads for model in models), rules=rules)
    return replace(game, detachments=tuple(declared), terrain=game.terrain if terrain is None else terrain)


COMPANIES = {
    "Red": (
        ("1st Panzer Company", "Panther"),
        ("2nd Panzer Company", "Panzer IV"),
        ("Grenadiers", "Hanomag"),
    ),
    "Blue": (("Guards Company", "T-34"), ("Heavy Company", "KV"), ("Assault Guns", "SU-85")),
}


def six_companies(rules=("lightning-war",), **more):
    """Six companies of ten, each in two ranks with a fifth of an inch between bases."""
    squads = []
    for (side, companies), x in zip(COMPANIES.items(), (22, 48), strict=True):
        for (name, stem), y in zip(companies, (8, 21, 34), strict=True):
            models = squad(name, side, (x, y), 10, stem=stem, **more)
            places = (unit("", side, (x + 1.2 * (n // 5), y + 1.2 * (n % 5))).pose for n in range(10))
            squads.append([replace(model, pose=pose) for model, pose in zip(models, places, strict=True)])
    return game_of(*squads, rules=rules, terrain=())
