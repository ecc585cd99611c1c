"""Reads tags too small or too blurred for an edge detector, by matching whole blurred pictures."""
