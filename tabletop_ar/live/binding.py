"""A tag that the camera sees, and that belongs to nothing, is given to a piece."""

from dataclasses import replace

from tabletop_ar.game.edits import tags
from tabletop_ar.game.edits.pieces import change, piece_called
from tabletop_ar.game.scenario import Scenario
from tabletop_ar.table.lengths import MM
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.vision.locate import locate
from tabletop_ar.vision.registration import Registration
from tabletop_ar.vision.survey import Stranger

_SAME_SIZE = 0.12
"""A tag on a 4 in hill looks 7% larger from 60 in; past this share it was printed at another size."""


def bind_to_stranger(scenario: Scenario, piece_id: str, stranger: Stranger, camera: Registration) -> Scenario:
    """A unit goes to where the tag is. Terrain that has a place keeps it, and follows the tag from now on."""
    piece = piece_called(scenario, piece_id)
    size = piece.mount.size if piece.mount else scenario.tag_size
    if abs(stranger.size / size - 1) > _SAME_SIZE:
        size = _printed_size(scenario, piece_id, stranger, camera)
    bound = tags.bind_tag(scenario, piece_id, stranger.tag, size)
    tagged = piece_called(bound, piece_id)
    others = [one for one in scenario.terrain if one.id != piece_id]
    pose = locate(stranger.sighting, replace(tagged, pose=None), camera, others).pose
    if isinstance(piece, Terrain) and tagged.mount:
        return tags.tie_to_tag(scenario, piece_id, tagged.mount, pose)
    return change(bound, [piece_id], pose=pose, state="placed")


def _printed_size(scenario: Scenario, piece_id: str, stranger: Stranger, camera: Registration) -> float:
    """To the millimetre, allowing for a roof or a hilltop that brings the tag nearer the camera."""
    piece = piece_called(scenario, piece_id)
    raised = piece.height if isinstance(piece, Terrain) and piece.kind in ("hill", "building") else 0.0
    return round(stranger.size * (1 - raised / float(camera.position[2])) / MM) * MM
