"""Games on 2-inch squares, laid out by the squares' names."""

from tests.rules.play import Game, area, unit

FOUR_ACTIVATIONS = (2, 2, 3, 3)


def centre(square):
    return (2 * (ord(square[0]) - ord("A")) + 1, 2 * int(square[1:]) - 1)


def red(name, kind, square, **more):
    return unit(name, "Red", kind, centre(square), **more)


def blue(name, kind, square, **more):
    return unit(name, "Blue", kind, centre(square), **more)


def fill(kind, *squares, **more):
    return [area(kind, x - 1, y - 1, x + 1, y + 1, **more) for x, y in map(centre, squares)]


class Battle(Game):
    def __init__(self, *pieces, sides=None, **options):
        super().__init__(("portable-wargame",), pieces, options, grid=2, sides=sides)

    def reds_go(self, dice=FOUR_ACTIVATIONS):
        """On to Red's activations, in this turn or the next, with Red winning the initiative."""
        while (phase := self.session.position.phase) != "Artillery":
            self.act("next-phase", *FOUR_ACTIVATIONS * (phase == "First Close Combat"))
        self.act("next-phase", 6, 1)
        self.act("next-phase", *dice)
        return self

    def move(self, name, square):
        return self.act("move", unit=name, to=centre(square))

    def shot(self, firer, target):
        return self.view().sightings.get(firer, target)

    def marked(self, name, tone):
        return {figure.label for figure in self.view().figures(self.units[name]) if figure.tone == tone}
