"""Wires a camera, the tracker and a session together."""
