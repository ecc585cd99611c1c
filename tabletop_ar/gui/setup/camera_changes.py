"""Choosing, adding and removing a game's cameras, for the Camera menu and the assistant alike."""

from PyQt6.QtWidgets import QMessageBox, QWidget

from tabletop_ar.gui.common.messages import message_box
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.setup.camera_chooser import choose_camera
from tabletop_ar.gui.setup.phone_dialog import connect_phone
from tabletop_ar.scenario.cameras import camera_name
from tabletop_ar.scenario.edits.camera import remove_camera, set_camera, with_sources
from tabletop_ar.vision.sources.source import free_phone, phone_number, without_password


def change_camera(parent: QWidget, client: GameClient, number: int | None = None) -> None:
    """Ask what to use in place of one camera, by default the one shown."""
    number = client.camera.shown if number is None else number
    cameras = client.host.cameras
    before, runner = cameras.sources[number], cameras.runners.get(number)
    others = [source for index, source in enumerate(cameras.sources) if source and index != number]
    if before and not phone_number(before):
        client.use_camera(None, number=number)  # the chooser's preview needs a webcam to itself
    source = choose_camera(parent, before, others) or before
    if source != before:
        _put(client, number, source, replacing=bool(before))
    elif source and not phone_number(source):
        client.use_camera(source, runner.lens if runner else None, number)
    client.await_cameras(cameras.settle())


def can_add_camera(client: GameClient) -> bool:
    return "" in client.host.cameras.sources


def add_camera(parent: QWidget, client: GameClient) -> None:
    """Ask for one more camera. The others go on tracking meanwhile."""
    change_camera(parent, client, client.host.cameras.sources.index(""))


def use_phone(parent: QWidget, client: GameClient) -> None:
    """Show a new phone's code, and make the phone a camera once it sends."""
    sources = client.host.cameras.sources
    if (number := _place_for_phone(parent, client)) is None:
        return
    if connect_phone(parent, source := free_phone(sources)):
        _put(client, number, source, replacing=bool(sources[number]))
    client.await_cameras(client.host.cameras.settle())


def drop_camera(client: GameClient, number: int) -> None:
    """Take one camera out of the game. Those after it move up."""
    if len(client.camera.numbers) < 2:
        client.use_camera(None, number=number)
        return
    sources = [without_password(source) for source in client.host.cameras.sources]
    client.edit(
        lambda scenario: remove_camera(with_sources(scenario, sources), number),
        f"{camera_name(number)} was removed.",
    )
    client.await_cameras(client.host.cameras.settle())


def _put(client: GameClient, number: int, source: str, replacing: bool) -> None:
    """Start a camera on a new source, and record that if a resumed game would need to know it."""
    sources = [without_password(each) for each in client.host.cameras.sources]
    sources[number] = ""
    # A lone webcam or stream is the laptop's usual camera rather than the game's.
    listed = without_password(source) if any(sources) or number or phone_number(source) else ""
    client.host.cameras.note_password(source)
    if listed or replacing:
        news = "Another camera was chosen." if replacing else f"{camera_name(number)} was added."
        # A camera that the scenario describes, but has no source for, keeps its lens and corners.
        forgotten = {"lens": "", "corners": ()} if replacing else {}
        client.edit(
            lambda now: set_camera(with_sources(now, sources), number, source=listed, **forgotten), news
        )
    client.use_camera(source, number=number)
    client.camera.show_camera(number)


def _place_for_phone(parent: QWidget, client: GameClient) -> int | None:
    """The number that a new phone is to have. With a camera in use, the referee is asked."""
    if not client.camera.numbers:
        return 0
    shown, runner = client.camera.shown, client.runner
    name = runner.feed.source.name if runner else camera_name(shown)
    box = message_box(parent, f"Use the phone as well as {name}, or instead?", QMessageBox.Icon.Question)
    accept = QMessageBox.ButtonRole.AcceptRole
    places = {box.addButton("Instead", accept): shown}
    if can_add_camera(client):
        places[box.addButton("As well", accept)] = client.host.cameras.sources.index("")
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    box.deleteLater()
    return next((number for button, number in places.items() if button is box.clickedButton()), None)
