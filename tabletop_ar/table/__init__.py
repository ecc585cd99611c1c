"""Lengths, pieces, terrain, ranges and what a line crosses. It measures and never judges."""
