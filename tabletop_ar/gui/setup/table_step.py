"""The set-up assistant's page for finding the table: by anchor cards, or by clicking its corners."""

from PyQt6.QtWidgets import QRadioButton

from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.setup.picture_view import BAD, GOOD, PictureMarks, PictureView
from tabletop_ar.gui.setup.print_dialog import print_tags
from tabletop_ar.gui.setup.step import ROLES, AssistantStep, shares
from tabletop_ar.scenario.edits.camera import add_anchors_for, use_anchors, use_corners
from tabletop_ar.table.layout import MOST_CLICKED
from tabletop_ar.vision.check.table_finder import FoundTable, find_table
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.registration.corners import CORNER_NAMES, in_order

_CARDS = (
    "Lay each card where it says, lined up with the table's edges: 0 to 3 anticlockwise from your near left "
    "corner, then 4 to 7 halfway along each edge. The grid should follow the table's edges."
)
_SHARED = " Each camera needs four in view, not in a line, and is more exact with six or more."
# Pixels. The place of an anchor this little outside the picture is still pointed to.
_NEARLY_IN_VIEW = 20
_CLICKS = (*CORNER_NAMES, *["edge"] * (MOST_CLICKED - len(CORNER_NAMES)))
_CORNERS = (
    "Hold the button and drag, or use the arrow keys, to put each point exactly on its corner in the "
    "magnifier. To correct one, drag it."
)


class TableStep(AssistantStep):
    """The page that finds the table."""

    title = "Table"
    pause = 0.7

    def __init__(self, client: GameClient, view: PictureView) -> None:
        super().__init__(client, view, "Show the camera where the table is.")
        self.by_cards = QRadioButton("With anchor cards (best)")
        self.by_corners = QRadioButton("By clicking its four corners")
        self._how = plain_label("", "muted")
        for widget in (self.by_cards, self.by_corners, self._how):
            self.column.addWidget(widget)
        self.more_button = self.add_button("Add anchors for several cameras", self._add_anchors)
        self.add_button("Print the anchors and tags…", lambda: print_tags(self, self.scenario))
        self._again = self.add_button("Clear the corners", lambda: self._pick_corners(clear=True))
        self.column.addWidget(self.status)
        self.column.addStretch()
        self._anchors = self.scenario.anchors
        self.by_cards.clicked.connect(self._use_cards)
        self.by_corners.clicked.connect(lambda: self._pick_corners())

    def enter(self) -> None:
        super().enter()
        self.view.picked.connect(self._picked)
        if self.scenario.anchors and not (self.camera.corners and len(self.scenario.cameras) > 1):
            self._show_cards()
        else:
            self._pick_corners()

    def leave(self) -> None:
        self.view.picked.disconnect(self._picked)
        super().leave()

    def tick(self) -> None:
        count, scenario = len(self.client.camera.numbers), self.scenario
        shared = count > 1 and self.by_cards.isChecked()
        self.more_button.setVisible(shared and add_anchors_for(scenario, count).anchors != scenario.anchors)
        super().tick()

    def _add_anchors(self) -> None:
        count = len(self.client.camera.numbers)
        self.edit(
            lambda scenario: add_anchors_for(scenario, count), f"Anchors were added for {count} cameras."
        )

    def look(self) -> None:
        if self._clicking:
            super().look()
            return
        layout, unit, lens = self.layout_of(self.number), self.client.length_unit, self.lens_finder()
        shared = len(self.client.camera.numbers) > 1

        def job(picture: Pixels) -> tuple[Pixels, FoundTable]:
            found = find_table(picture, layout, lens(picture), unit, shared)
            return found.picture, found

        self.examine(job, self._show)

    @property
    def _clicking(self) -> bool:
        return self.by_corners.isChecked() and tuple(self.view.picks or [None]) != self.camera.corners

    def _show(self, found: FoundTable) -> None:
        if self._clicking:
            return
        size, registration = (found.picture.shape[1], found.picture.shape[0]), found.registration
        seen, labels = {each.tag: each.centre for each in found.sightings}, []
        for anchor in self.scenario.anchors:
            if anchor.tag in seen and (not registration or anchor.tag in registration.anchors):
                labels.append((shares([seen[anchor.tag]], size)[0], f"{anchor.tag} ✓", GOOD))
            elif registration and registration.shows([anchor.at], -_NEARLY_IN_VIEW)[0]:
                place = shares([registration.image_from_table(anchor.at)], size)[0]
                labels.append((place, f"{anchor.tag} belongs here", BAD))
        lines = tuple(shares(line, size) for line in found.grid(self.scenario.size, self.client.length_unit))
        self.view.show_sketch(PictureMarks(lines, labels=tuple(labels)))
        text = "\n\n".join(f"{finding.text} {finding.remedy}".strip() for finding in found.findings)
        self.say(text, ROLES[found.findings[0].level])

    def _show_cards(self) -> None:
        self.by_cards.setChecked(True)
        self.view.ask_for(())
        self._how.setText(_CARDS + _SHARED * (len(self.client.camera.numbers) > 1))
        self._again.hide()
        self.say("Looking for the anchors…" if self.client.runner else "Choose a camera first.", "muted")
        self.look_soon()

    def _use_cards(self) -> None:
        self._show_cards()
        if not self.scenario.anchors or self.camera.corners:
            anchors = self.scenario.anchors or self._anchors
            self.edit(lambda scenario: use_anchors(scenario, anchors), "The table is found by its anchors.")

    def _pick_corners(self, clear: bool = False) -> None:
        self.by_corners.setChecked(True)
        self._anchors = self.scenario.anchors or self._anchors
        self._how.setText(_CORNERS)
        self._again.show()
        self.view.ask_for(_CLICKS, () if clear else self.camera.corners)
        self.view.show_sketch(PictureMarks())
        self._picked()

    def _picked(self) -> None:
        self.look_soon()
        if (count := len(self.view.picks)) < len(CORNER_NAMES):
            self.say(f"Click the table's {CORNER_NAMES[count]} corner.", "heading")
            return
        corners = tuple((round(u, 5), round(v, 5)) for u, v in in_order(self.view.picks))
        self.view.picks[:] = corners
        number = self.number
        self.edit(
            lambda scenario: use_corners(scenario, corners, number), "The table's corners were clicked."
        )
