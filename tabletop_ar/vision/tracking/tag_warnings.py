"""Finds what is odd among the tags in sight: unknown tags, second copies and wrong sizes."""

import numpy as np

from tabletop_ar.table.board import is_off_table
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.survey import UnknownTag, one_of_each, unknown_tag, wrong_sizes
from tabletop_ar.vision.tracking.known_tags import KnownTag, KnownTags


class TagWarnings:
    """Keeps `warnings` and `unknown_tags` up to date, working them out only when the tags change."""

    def __init__(self) -> None:
        self.unknown_tags: tuple[UnknownTag, ...] = ()
        self.warnings: tuple[str, ...] = ()
        self._subject: object = None
        self._odd_size: dict[tuple[KnownTag, object], bool] = {}
        """Measuring a tag takes a millisecond, so each is measured once."""

    def update(
        self, tags: KnownTags, layout: Layout, registration: Registration | None, unit: LengthUnit
    ) -> None:
        present = [known for known in tags if known.present] if registration else []
        if (subject := (present, layout, registration, unit)) == self._subject:
            return
        self._subject, self.unknown_tags, self.warnings = subject, (), ()
        if registration is None:
            return
        pieces, anchors = layout.tagged, {anchor.tag for anchor in layout.anchors}
        unknown = (known for known in present if known.tag not in pieces and known.tag not in anchors)
        self.unknown_tags = tuple(unknown_tag(known.sighting, registration) for known in unknown)
        # Spares beside the table do no harm, and a whole sheet of them would be a warning for every piece.
        places = registration.table_from_image(np.reshape([known.centre for known in tags], (-1, 2))).tolist()
        on_table = [
            known for known, at in zip(tags, places, strict=True) if not is_off_table(layout.size, at)
        ]
        doubles = one_of_each(
            [each.sighting for each in on_table if each.present], layout, registration, unit
        )[1]
        measured, self._odd_size = self._odd_size, {}
        for known in (known for known in on_table if known.tag in pieces):
            if (key := (known, pieces[known.tag].mount)) not in measured:
                measured[key] = bool(wrong_sizes({known.tag: known.sighting}, [], layout, registration))
            self._odd_size[key] = measured[key]
        odd = {known.tag: known.sighting for (known, _), wrong in self._odd_size.items() if wrong}
        self.warnings = (*doubles, *wrong_sizes(odd, [], layout, registration))
