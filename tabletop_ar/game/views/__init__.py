"""The game as one viewer may know it, and the same as JSON."""
