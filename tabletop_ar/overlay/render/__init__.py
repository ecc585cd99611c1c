"""Turning marks into paths and text in pixels, and painting them."""
