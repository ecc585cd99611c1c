"""A picture set against a reference: brought to its light, and with what differs worked out."""

from propcache.api import cached_property

from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.look.imaging.difference import Difference, Noise
from tabletop_ar.vision.look.imaging.lighting import ExposureChange, LightingChange
from tabletop_ar.vision.look.imaging.viewpoint import Viewpoint


class Comparison:
    """Both pictures are in the working pixels of a viewpoint."""

    def __init__(self, picture: Pixels, reference: Pixels, view: Viewpoint) -> None:
        self._reference, self._view = reference, view
        self.exposure = ExposureChange(picture, reference)
        self.exposed = self.exposure.undone(picture)
        """The picture with the reference's exposure, but its own shadows."""
        self.lighting = LightingChange(self.exposed, reference, view.base_pixels)
        self.new = self.lighting.undone(self.exposed)
        """The picture in the reference's light."""
        self.noise = Noise.between(self.new, reference, view.on_table)

    @cached_property
    def difference(self) -> Difference:
        return Difference(self.new, self._reference, self.noise, self._view.base_pixels)

    def relit(self, other: Pixels) -> Pixels:
        """Another picture that was taken in this one's light, in the reference's."""
        return self.lighting.undone(self.exposure.undone(other))
