"""Rangefinding: until a side measures a range, it has only an estimate."""

from tabletop_ar.rules.rangefinding.system import Rangefinding

__all__ = ["Rangefinding"]
