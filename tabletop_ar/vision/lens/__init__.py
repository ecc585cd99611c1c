"""Lens profiles: the model, their files, and calibrating one from a printed board."""
