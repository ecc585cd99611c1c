"""What can become of a model, and how a place stands to where it was."""

import math

from tabletop_ar.table.pose import Pose
from tabletop_ar.vision.look.models import Model
from tabletop_ar.vision.look.moves.candidates import MoveCandidates, PossibleArrival
from tabletop_ar.vision.look.moves.fitting import collide

AS_IT_WAS, GONE = -1, -2
Account = dict[Model, int]
"""For each model, the number of its site, or that it is as it was, or gone."""
PLAIN_GAIN = 1.0
"""Something has plainly arrived at a site that scores this much."""
SAME_PLACE = 0.4
"""Places within this many base widths are one place."""


def is_taken(found: MoveCandidates, model: Model) -> bool:
    """Whether an enemy seems to stand in a model's place, so that it is more likely lost than moved."""
    enemies = (site for site in found.sites if site.arrival.kind.side != model.kind.side)
    return any(site.gain > PLAIN_GAIN and is_overlapping(model, site) for site in enemies)


def is_overlapping(model: Model, site: PossibleArrival) -> bool:
    """Whether a site is too near to where a model stood for both to be taken."""
    return model.pose is not None and collide(model.shape, model.pose, site.arrival.kind.shape, site.pose)


def is_home(model: Model, pose: Pose) -> bool:
    """Whether a pose is where the model stood, or near where it was said to stand but did not show."""
    home = model.silhouette.pose if model.silhouette else model.pose
    reach = 1.0 if model.silhouette and model.hidden and not model.screened else SAME_PLACE
    return home is not None and math.dist(home.at, pose.at) < reach * model.shape.width
