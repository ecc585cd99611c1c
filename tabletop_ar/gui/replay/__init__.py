"""The parts of the replay window."""
