"""A game in play: its state, the actions that change it, its record, and what each side knows."""
