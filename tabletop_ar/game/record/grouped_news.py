"""Words gained and lost sightings with one sentence for each detachment."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from tabletop_ar.game.record.entries import News
from tabletop_ar.game.wording.models import counted_kinds
from tabletop_ar.rules.wording import listed

_MOST_OBSERVERS = 3


@dataclass(frozen=True)
class NewsGroup:
    """One side's news of one detachment, or of a unit that is in none that it knows of."""

    items: tuple[News, ...]

    @property
    def side(self) -> str:
        return self.items[0].side

    @property
    def private(self) -> bool:
        return self.items[0].private

    @property
    def subject(self) -> str:
        """What was seen, as "Guards Company: six T-34s, by Long Wood". One model has only its name."""
        first = self.items[0]
        if len(self.items) == 1:
            return first.name
        ((near, _),) = Counter(item.near for item in self.items).most_common(1)
        models = counted_kinds(item.kind for item in self.items) + (f", {near}" if near else "")
        return f"{first.detachment}: {models}" if first.detachment else models

    @property
    def observers(self) -> list[str]:
        """The detachments and lone units that saw it."""
        return list(dict.fromkeys(name for item in self.items for name in item.by_detachments or item.by))

    def text(self, aloud: bool = False) -> str:
        """The sentence, with no full stop. `aloud` leaves out the observers, whose detachments are secret."""
        first = self.items[0]
        if len(self.items) == 1:
            return first.text
        if not first.by:
            count = len(self.items)
            lost = f"{count} of {first.detachment}" if first.detachment else self.subject
            return f"{self.side} loses sight of {lost}"
        names = self.observers
        if len(names) > _MOST_OBSERVERS:
            names[_MOST_OBSERVERS - 1 :] = [f"{len(names) - _MOST_OBSERVERS + 1} more"]
        return f"{self.side} spots {self.subject}" + ("" if aloud else f" (seen by {listed(names)})")


def grouped_news(news: Iterable[News]) -> list[NewsGroup]:
    """Gather news by detachment, in the order first met. Models known only by one name go together too."""
    groups: dict[object, list[News]] = {}
    for index, item in enumerate(news):
        subject = (item.detachment, "" if item.detachment else item.kind) if item.kind else index
        groups.setdefault((item.side, bool(item.by), item.private, subject), []).append(item)
    return [NewsGroup(tuple(items)) for items in groups.values()]
