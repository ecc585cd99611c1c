"""Tells a game in a few sentences for each turn, to open the battle report."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tabletop_ar.documents.chapters import Chapter
from tabletop_ar.game.record.grouped_news import grouped_news
from tabletop_ar.game.views.fire_words import exchanges
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.wording import listed

_MOST_NAMED = 3


def story_of(chapter: Chapter, detachments: Mapping[str, str]) -> list[str]:
    """A chapter's sentences: who arrived, who was found, who was destroyed by whom, and who scored."""
    view, lines = chapter.view, list[str]()
    for side in (side.name for side in view.board.sides):
        here = (*view.board.units, *chapter.casualties)
        arrived = [u for u in here if u.side == side and view.turn > 1 and u.arrives == view.turn]
        if arrived:
            lines.append(f"{side} brings on {_few([unit.detachment or unit.name for unit in arrived])}.")
        groups = grouped_news(news for news in chapter.first_sightings if news.side == side)
        if found := [g.items[0].detachment or g.subject for g in groups]:
            lines.append(f"{side} spots {_few(found)}.")
    fire = exchanges(chapter.shots, detachments)
    lines += (f"{each.firer} destroys {each.destroyed_words}." for each in fire if each.destroyed)
    if fire and not any(each.destroyed for each in fire):
        lines.append(f"Fire falls on {_few([each.target for each in fire])}.")
    credited = {unit.id for shot in view.shots for unit in shot.destroyed}
    for side in (side.name for side in view.board.sides):
        lost = [unit for unit in chapter.casualties if unit.side == side and unit.id not in credited]
        counts = Counter(detachments.get(unit.id, "") for unit in lost)
        names = [unit.name for unit in lost if not (key := detachments.get(unit.id)) or counts[key] == 1]
        names += (f"{count} of {name}" for name, count in counts.items() if name and count > 1)
        if names:
            lines.append(f"{side} loses {_few(names)}.")
        if points := sum(award.points for award in chapter.awards if award.side == side):
            lines.append(f"{side} {'gains' if points > 0 else 'forfeits'} {counted(abs(points), 'point')}.")
    return lines


def _few(names: Sequence[str]) -> str:
    names = list(dict.fromkeys(names))
    more = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], f"{more} more"] if more > 1 else names)
