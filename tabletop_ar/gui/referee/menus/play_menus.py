"""The Play and Units menus. Both are built from what the rules in play declare."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtWidgets import QMenu

from tabletop_ar.game.record.actor import REFEREE
from tabletop_ar.gui.build.forces.detachment_dialog import DetachmentDialog
from tabletop_ar.gui.common.messages import plain_caption
from tabletop_ar.gui.referee.commands import WindowContext
from tabletop_ar.gui.referee.panels.side_panel import SidePanel
from tabletop_ar.gui.referee.workspace import Workspace
from tabletop_ar.gui.setup.print_dialog import print_tags
from tabletop_ar.live.host.requests import Command
from tabletop_ar.presenters.forms import is_about_units
from tabletop_ar.presenters.keys import call_keys, status_keys
from tabletop_ar.presenters.units import by_hand, with_detachments
from tabletop_ar.presenters.whole_game import latest_volley, reserve_groups
from tabletop_ar.rules.rulebook import Rulebook
from tabletop_ar.scenario.edits.terrain import clear_smoke
from tabletop_ar.table.pieces import Unit

_TURN_DEGREES = 15
_NUMBERED_ACTIONS = 9


class PlayMenus:
    """The Play and Units menus, and the right-click menu of a unit."""

    def __init__(
        self,
        context: WindowContext,
        panel: SidePanel,
        find: Callable[[], object],
        workspace: Workspace,
    ) -> None:
        self._context, self._client, self._prompter = context, context.client, context.prompter
        self._panel, self._find, self._workspace = panel, find, workspace
        self._rules: Rulebook | None = None
        self._play, self._units = context.commands.menu("&Play"), context.commands.menu("&Units")
        self._casualties = QMenu("Restore a casualty", context.window)
        self._casualties.aboutToShow.connect(self._list_casualties)
        self._reserves = QMenu("Bring on reserves", context.window)
        self._reserves.aboutToShow.connect(self._list_reserves)
        self.orders = QMenu(context.window)
        """What can be done with the selection: under its button, and on a right click."""
        self.orders.setToolTipsVisible(True)
        self._prompter.asks_for_dice = context.settings.get("own_dice", True)
        self.follow_rules()

    def follow_rules(self) -> None:
        """Rebuild the menus if the rules in play have changed."""
        rules = self._client.view.rules
        if rules is not self._rules:
            self._rules = rules
            for menu in (self._play, self._units, self.orders):
                self._context.commands.clear(menu)
            self._fill_play(rules)
            self._fill_selecting(rules)
            self._fill_orders(rules)

    def _fill_play(self, rules: Rulebook) -> None:
        prompter, history, panel = self._prompter, self._client.host.history, self._panel.sightings
        add, menu = partial(self._context.commands.add, self._play), self._play
        add(
            "Next phase",
            partial(prompter.perform, "next-phase"),
            "Space",
            when=lambda: not self._workspace.building,
        )
        add("Count moves from here", partial(prompter.perform, "start-here"), tip="Deploying is not moving")
        menu.addSeparator()
        add(
            "Undo", partial(prompter.perform, "undo"), "Ctrl+Z", when=lambda: history.undoable, picture="undo"
        )
        redo = partial(prompter.perform, "redo")
        add("Redo", redo, "Ctrl+Shift+Z", "Ctrl+Y", when=lambda: history.redoable, picture="redo")
        menu.addSeparator()
        for word, key in zip(("yes", "no"), call_keys(rules), strict=True):
            answer = partial(self._panel.answer, word == "yes")
            add(f"Call it {word}", answer, key, when=lambda: self._panel.can_answer)
        add(
            "Lift my call",
            partial(panel.settle, None),
            when=lambda: panel.explained and panel.explained.overruled,
        )
        menu.addSeparator()
        for number, action in enumerate(rules.actions, 1):
            keys = [f"Ctrl+{number}"] * (number <= _NUMBERED_ACTIONS)
            text = plain_caption(action.label) + "…" * bool(action.fields)
            add(text, partial(prompter.open_form, action), *keys, tip=action.help)
        add(
            "Record the fire's result…",
            prompter.ask_for_result,
            "Ctrl+Shift+R",
            when=lambda: latest_volley(self._client.view),
        )
        menu.addSeparator()
        add("Add smoke", self._workspace.add_smoke, "Ctrl+U")
        add("Clear the smoke", partial(self._client.edit, clear_smoke, "The smoke clears."), when=self._smoky)
        add("Add a note…", lambda: prompter.open_form(prompter.action("note")), "Ctrl+J")
        add("Roll dice…", lambda: prompter.open_form(prompter.action("roll")), "Ctrl+D")
        add("Ask for the players' dice", self._switch_dice, on=lambda: prompter.asks_for_dice)

    def _fill_selecting(self, rules: Rulebook) -> None:
        client, add = self._client, partial(self._context.commands.add, self._units)
        add("Find by name", self._find, "/", "Ctrl+F")
        add("Select the detachment", self._select_detachment, "Ctrl+E", when=lambda: client.selection)
        add("Select the side", self._select_side, "Ctrl+A", when=lambda: client.view.board.units)
        self._units.addSeparator()
        letters = status_keys(rules)
        for status in rules.statuses:
            add(
                plain_caption(status.name.replace("-", " ").capitalize()),
                partial(self._with_selection, "status", status=status.name),
                *letters.get(status.name, ()),
                when=lambda: client.selection,
                on=partial(self._all_have, status.name),
                tip=status.help,
            )
        prompter = self._prompter
        add("Add a status…", lambda: prompter.open_form(prompter.action("add-status")), tip="One of your own")
        self._units.addSeparator()

    def _fill_orders(self, rules: Rulebook) -> None:
        client, prompter, commands = self._client, self._prompter, self._context.commands
        for action in filter(is_about_units, rules.actions):
            commands.add(
                self.orders, plain_caption(action.label), partial(prompter.begin, action), tip=action.help
            )
        self.orders.addSeparator()

        def add(
            text: str, run: Callable[[], object], *keys: str, of: Callable[[Unit], object] = bool
        ) -> None:
            usable = lambda: any(map(of, client.selected))  # noqa: E731
            self.orders.addAction(commands.add(self._units, text, run, *keys, when=usable))

        add("Change a counter…", prompter.ask_for_counter, "Ctrl+Shift+C")
        add("Place by hand", prompter.place_selection, "Ctrl+M")
        add("Turn left", partial(self._turn, _TURN_DEGREES), "[", of=by_hand)
        add("Turn right", partial(self._turn, -_TURN_DEGREES), "]", of=by_hand)
        add("Aim turret", self._aim_turret, "Ctrl+T")
        add("Turret ahead", partial(self._with_selection, "turret"), "Ctrl+Shift+T", of=lambda u: u.turret)
        add("Hide", partial(self._with_selection, "hide"), "Ctrl+I", of=lambda unit: not unit.hidden)
        add("Reveal", partial(self._with_selection, "reveal"), "Ctrl+Shift+I", of=lambda unit: unit.hidden)
        add("Keep hidden", partial(self._with_selection, "keep-hidden"), of=lambda unit: unit.hidden)
        add("Detachment…", lambda: DetachmentDialog(self._context.window, client, client.selection).open())
        add("Deploy Blind", self._deploy, of=lambda unit: unit.is_blind)
        add("Reprint tag…", self._reprint, of=lambda unit: unit.mount)
        add("Remove as casualty", partial(self._with_selection, "casualty"), "Del", "Backspace")
        self._units.addMenu(self._casualties)
        self._units.addMenu(self._reserves)

    def _with_selection(self, name: str, **more: object) -> None:
        self._prompter.perform(name, {"unit": self._client.selection, **more})

    def _smoky(self) -> bool:
        return any(piece.kind == "smoke" for piece in self._client.view.board.terrain)

    def _all_have(self, status: str) -> bool:
        return bool(self._client.selection) and all(status in unit.status for unit in self._client.selected)

    def _select_detachment(self) -> None:
        self._client.select(
            unit.id for unit in with_detachments(self._client.view.board, self._client.selected)
        )

    def _select_side(self) -> None:
        """Select every unit of the selection's sides, or with nothing selected, everyone."""
        sides = {unit.side for unit in self._client.selected}
        self._client.select(
            unit.id for unit in self._client.view.board.units if unit.side in sides or not sides
        )

    def _turn(self, degrees: float) -> None:
        host, keys = self._client.host, [unit.id for unit in self._client.selected if by_hand(unit)]

        def turn() -> None:
            # From the very latest heading, so that quick presses add up.
            board = host.position.board
            if keys[1:] and board.formations.made_of(keys) and (first := board.by_id[keys[0]].pose):
                host.submit(
                    REFEREE, Command("move", {"unit": keys, "heading": first.heading + degrees})
                ).result()
                return
            for key in keys:
                if (piece := host.position.pieces.get(key)) and piece.pose:
                    move = Command("move", {"unit": key, "heading": piece.pose.heading + degrees})
                    host.submit(REFEREE, move).result()

        self._client.run(turn)

    def _aim_turret(self) -> None:
        units = self._client.selection
        self._prompter.ask_place(
            "Click where the turret points.", "turret", lambda at: {"unit": units, "at": at}
        )

    def _deploy(self) -> None:
        for blind in (unit for unit in self._client.selected if unit.is_blind):
            self._prompter.perform("deploy", {"blind": blind.id})

    def _reprint(self) -> None:
        print_tags(self._context.window, self._client.position.scenario, self._client.selection)

    def _switch_dice(self) -> None:
        self._prompter.asks_for_dice = not self._prompter.asks_for_dice
        self._context.settings.put("own_dice", self._prompter.asks_for_dice)

    def _list_reserves(self) -> None:
        commands, groups = self._context.commands, reserve_groups(self._client.view)
        commands.clear(self._reserves)
        for text, units in groups.items():
            arrive = partial(self._prompter.perform, "arrive", {"unit": ", ".join(unit.id for unit in units)})
            commands.add(self._reserves, plain_caption(text), arrive)
        if not groups:
            commands.add(self._reserves, "There are none", lambda: None).setEnabled(False)

    def _list_casualties(self) -> None:
        commands, casualties = self._context.commands, self._client.view.casualties
        commands.clear(self._casualties)
        for unit in casualties:
            restore = partial(self._prompter.perform, "restore", {"unit": unit.id})
            commands.add(self._casualties, plain_caption(unit.name), restore)
        if not casualties:
            commands.add(self._casualties, "There are none", lambda: None).setEnabled(False)
