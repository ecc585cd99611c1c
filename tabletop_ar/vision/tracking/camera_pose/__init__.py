"""Keeps a camera's registration true while anchors are covered and the camera creeps or is knocked."""
