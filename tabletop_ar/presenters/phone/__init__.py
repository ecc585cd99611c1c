"""All that a player's phone and the public screen say, worded from that viewer's own view."""
