"""Lens profiles: their files, those that are remembered, and calibrating one from a printed board."""
