"""Aerial reconnaissance: an aircraft that finds hidden units and directs off-table artillery."""

from tabletop_ar.rules.air_recon.system import AirRecon

__all__ = ["AirRecon"]
