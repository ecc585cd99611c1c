"""What is odd among the tags in sight: strangers, second copies and wrong sizes."""

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.vision.registration.model import Registration
from tabletop_ar.vision.survey import UnknownTag, one_of_each, unknown_tag, wrong_sizes
from tabletop_ar.vision.tracking.spots import Spot, Spots


class Remarks:
    def __init__(self) -> None:
        self.unknown_tags: tuple[UnknownTag, ...] = ()
        self.warnings: tuple[str, ...] = ()
        self._subject: object = None
        self._odd_size: dict[tuple[Spot, object], bool] = {}
        """Measuring a tag takes a millisecond, so each is measured once."""

    def update(
        self, spots: Spots, layout: Layout, registration: Registration | None, unit: LengthUnit
    ) -> None:
        present = [spot for spot in spots if spot.present] if registration else []
        if (subject := (present, layout, registration, unit)) == self._subject:
            return
        self._subject, self.unknown_tags, self.warnings = subject, (), ()
        if registration is None:
            return
        pieces, anchors = layout.tagged, {anchor.tag for anchor in layout.anchors}
        unknown = (spot for spot in present if spot.tag not in pieces and spot.tag not in anchors)
        self.unknown_tags = tuple(unknown_tag(spot.sighting, registration) for spot in unknown)
        doubles = one_of_each([spot.sighting for spot in present], layout, registration, unit)[1]
        known, self._odd_size = self._odd_size, {}
        for spot in (spot for spot in spots if spot.tag in pieces):
            if (key := (spot, pieces[spot.tag].mount)) not in known:
                known[key] = bool(wrong_sizes({spot.tag: spot.sighting}, [], layout, registration))
            self._odd_size[key] = known[key]
        odd = {spot.tag: spot.sighting for (spot, _), wrong in self._odd_size.items() if wrong}
        self.warnings = (*doubles, *wrong_sizes(odd, [], layout, registration))
