"""The Portable Wargame, twentieth-century version: squares, Activation Dice, and move or fire."""

from tabletop_ar.rules.portable_wargame.system import PortableWargame

__all__ = ["PortableWargame"]
