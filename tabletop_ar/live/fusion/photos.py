"""Where the pieces are, from one photo by each camera."""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tabletop_ar.live.fusion.fusion import disagree, disagreement
from tabletop_ar.live.fusion.track import weighted_pose
from tabletop_ar.table.board import is_off_table
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.layout import Layout
from tabletop_ar.vision.tracking.reports import PieceObservation


def fuse_photos(found: Mapping[str, Sequence[Fix]], layout: Layout) -> tuple[list[Fix], list[str]]:
    """Merge the fixes of each named camera, and warn of cameras that disagree.

    Where they do, the surest reading is taken: halfway between would be no camera's answer.
    """
    readings, disputed, fixes = defaultdict(list), defaultdict(list), []
    names = {piece.id: piece.name for piece in layout.tagged.values()}
    for camera, own in found.items():
        for fix in own:
            readings[fix.piece].append((PieceObservation(camera, fix.piece, fix.pose, fix.error, 0.0), fix))
    for piece, every in readings.items():
        # One camera may see a spare copy of the tag beside the table.
        pairs = [pair for pair in every if not is_off_table(layout.size, pair[0].pose.at)] or every
        best, fix = min(pairs, key=lambda pair: pair[0].error)
        seen = [each for each, _ in pairs]
        for one, other in itertools.combinations(seen, 2):
            if disagree(one, other):
                disputed[one.camera, other.camera].append(names[piece])
        agreeing = [each for each in seen if not disagree(each, best)]
        fixes.append(replace(fix, pose=weighted_pose(agreeing, best.pose.heading)) if agreeing[1:] else fix)
    return fixes, list(itertools.starmap(disagreement, disputed.items()))
