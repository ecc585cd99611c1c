"""Beside the table while playing: the turn, what wants attention, and the lists."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.referee.action_prompter import ActionPrompter
from tabletop_ar.gui.referee.panels.alert_cards import AlertCard, AlertCards
from tabletop_ar.gui.referee.panels.forces_tree import ForcesTree
from tabletop_ar.gui.referee.panels.sightings_panel import SightingsPanel
from tabletop_ar.gui.referee.panels.text_lists import LogList, ReadAloud
from tabletop_ar.gui.referee.panels.turn_card import TurnCard
from tabletop_ar.gui.referee.scene import Scene
from tabletop_ar.presenters.alerts import Alert, alerts, ruling
from tabletop_ar.presenters.demo import demo_card
from tabletop_ar.presenters.keys import call_keys
from tabletop_ar.presenters.whole_game import game_cards
from tabletop_ar.rules.outcomes import Outcome

SIGHTINGS, FORCES, READ_ALOUD, LOG = range(4)


class SidePanel(QWidget):
    """The panel for playing: the turn, the cards, and tabs for sightings, forces, news and the log."""

    def __init__(self, client: GameClient, scene: Scene, prompter: ActionPrompter) -> None:
        super().__init__()
        self._client = client
        self._ruling: list[Alert] = []
        self._from_players: list[Alert] = []
        self._clock = (client.view.turn, client.view.phase)
        self._attended = (client.selection, client.pair)
        self.turn = TurnCard(lambda: prompter.perform("next-phase"))
        self.alerts = AlertCards()
        self.sightings, self.read_aloud, self.log = (
            SightingsPanel(client, scene),
            ReadAloud(client),
            LogList(client),
        )
        self.forces = ForcesTree(client)
        self.forces.chosen.connect(prompter.choose)
        self.tabs = QTabWidget()
        self.tabs.setUsesScrollButtons(False)
        if bar := self.tabs.tabBar():
            bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.addTab(self.sightings, "Sightings")
        self.tabs.addTab(_padded(self.forces), "Forces")
        self.tabs.addTab(_padded(self.read_aloud), "Read aloud")
        self.tabs.addTab(_padded(self.log), "Log")
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 10, 12, 10)
        column.setSpacing(8)
        column.addWidget(self.turn)
        column.addWidget(self.alerts)
        column.addWidget(self.tabs, 1)
        self.setMinimumWidth(300)
        client.changed.connect(self.refresh)
        client.focused.connect(self._follow_selection)
        client.answered.connect(self._keep_ruling)
        prompter.ruled.connect(self._keep_reasons)
        client.camera.reported.connect(self._show_alerts)
        self.sightings.listed.connect(self._count_close_calls)
        self.sightings.listed.connect(self._place_keys)
        self.tabs.currentChanged.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        view = self._client.view
        former, self._clock = self._clock, (view.turn, view.phase)
        observing = view.rules.base.observation_phase
        if former != self._clock:
            self._ruling = []
            if view.phase == observing:
                self.tabs.setCurrentIndex(READ_ALOUD)
            elif self.tabs.currentIndex() == READ_ALOUD:
                self.tabs.setCurrentIndex(SIGHTINGS)
        self.turn.show_view(view)
        self.tabs.setTabVisible(READ_ALOUD, observing is not None)
        if self.tabs.currentIndex() == READ_ALOUD:
            self.read_aloud.refresh()
        elif self.tabs.currentIndex() == LOG:
            self.log.refresh()
        self._show_alerts()

    @property
    def can_answer(self) -> bool:
        """Whether the yes and no keys have a question on the screen."""
        return self.isVisible() and bool(self._keyed_card() or self.sightings.can_settle)

    def answer(self, yes: bool) -> None:
        """Press whichever button shows the yes or the no key."""
        if card := self._keyed_card():
            self.alerts.chosen.emit(card.alert.choices[0 if yes else 1])
        else:
            self.sightings.settle(yes)

    def _keyed_card(self) -> AlertCard | None:
        """A card's question comes before the highlighted pair, unless only that pair is a close call."""
        card = next((card for card in self.alerts.cards if card.alert.asks_yes_or_no), None)
        pair = self.sightings.explained if self.sightings.can_settle else None
        return None if card and pair and pair.close_call and not card.alert.asks_for_verdict else card

    def _place_keys(self) -> None:
        keys, card = call_keys(self._client.view.rules), self._keyed_card()
        self.alerts.show_keys(card, keys)
        self.sightings.show_keys(None if card else keys)

    def resizeEvent(self, _event: QResizeEvent | None) -> None:
        self.alerts.fit()

    def show_player_cards(self, cards: list[Alert]) -> None:
        """Show what the players' phones ask of the referee, above the game's own cards."""
        if cards != self._from_players:
            self._from_players = cards
            self._show_alerts()

    def _show_alerts(self) -> None:
        client, snapshot = self._client, self._client.camera.snapshot
        script = client.host.cameras.demo
        demo = [demo_card(script.caption, client.position.is_over)] if script else []
        self.alerts.show_alerts(
            demo
            + list(game_cards(client.view, self._ruling))
            + self._from_players
            + alerts(client.view, snapshot)
        )
        self._place_keys()

    def _keep_ruling(self, outcome: Outcome) -> None:
        if outcome.accepted:
            self._ruling = [card] if (card := ruling(outcome)) else []
            self._show_alerts()

    def _keep_reasons(self, outcome: Outcome) -> None:
        if card := ruling(outcome, by_rules=True):
            self._ruling = [card]
            self._show_alerts()

    def _follow_selection(self) -> None:
        former, self._attended = self._attended, (self._client.selection, self._client.pair)
        if former != self._attended and self._client.selection and self.tabs.currentIndex() != FORCES:
            self.tabs.setCurrentIndex(SIGHTINGS)

    def _count_close_calls(self) -> None:
        close = self.sightings.listing.close_calls
        self.tabs.setTabText(SIGHTINGS, f"Sightings · {close} close" if close else "Sightings")


def _padded(widget: QWidget) -> QWidget:
    page = QWidget()
    column = QVBoxLayout(page)
    column.setContentsMargins(0, 8, 0, 0)
    column.addWidget(widget)
    return page
