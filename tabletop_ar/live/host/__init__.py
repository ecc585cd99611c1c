"""The host of a game in play: one queue for every change, and a view for every subscriber. It has no Qt."""
