"""The parts for what units are told to do, and for how they move."""
