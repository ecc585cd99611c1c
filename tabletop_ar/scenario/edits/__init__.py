"""Building a game: each function takes a scenario and gives a changed one, for `Session.edit`."""
