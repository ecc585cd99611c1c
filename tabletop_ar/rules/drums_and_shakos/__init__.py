"""Song of Drums and Shakos: who may shoot whom in and around woods."""

from tabletop_ar.rules.drums_and_shakos.system import SongOfDrumsAndShakos

__all__ = ["SongOfDrumsAndShakos"]
