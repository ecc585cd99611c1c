"""A unit's move, weapons, height and counters: how they are typed, and their defaults by type."""
