"""Gives a piece a tag that the camera sees and that belongs to nothing."""

from dataclasses import replace

from tabletop_ar.scenario.edits import tags
from tabletop_ar.scenario.edits.pieces import change, piece_called
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.lengths import MM
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.vision.locate import locate, tag_height
from tabletop_ar.vision.survey import UnknownTag

_SAME_SIZE = 0.07
"""Half the step between usual sizes of tag, such as 14 and 16 mm."""


def bind_to_unknown_tag(scenario: Scenario, piece_id: str, unknown_tag: UnknownTag) -> Scenario:
    """Give a piece the tag, at the size that it measures.

    A unit goes to where the tag is. Terrain that has a place keeps it, and follows the tag from now on.
    """
    camera = unknown_tag.registration
    others = [one for one in scenario.terrain if one.id != piece_id]
    guess = piece_called(tags.bind_tag(scenario, piece_id, unknown_tag.tag), piece_id)
    # A roof or a hill brings a tag nearer the camera, so it looks larger than it was printed.
    nearer = tag_height(unknown_tag.sighting, replace(guess, pose=None), camera, others) / float(
        camera.position[2]
    )
    bound = tags.bind_tag(
        scenario, piece_id, unknown_tag.tag, _printed_size(scenario, unknown_tag.size * (1 - nearer))
    )
    piece = piece_called(bound, piece_id)
    pose = locate(unknown_tag.sighting, replace(piece, pose=None), camera, others).pose
    if isinstance(piece, Terrain) and piece.mount:
        return tags.tie_to_tag(scenario, piece_id, piece.mount, pose)
    return change(bound, [piece_id], pose=pose, state="placed")


def _printed_size(scenario: Scenario, measured: float) -> float:
    """A size that the game already uses, or else the nearest millimetre."""
    sizes = {
        scenario.tag_size,
        *(piece.mount.size for piece in scenario.layout.tagged.values() if piece.mount),
    }
    nearest = min(sizes, key=lambda size: abs(size - measured))
    return nearest if abs(measured / nearest - 1) <= _SAME_SIZE else round(measured / MM) * MM
