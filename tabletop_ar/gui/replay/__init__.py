"""The replay window, for looking back over a game."""
