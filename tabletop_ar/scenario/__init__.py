"""A game's set-up (table, sides, units, terrain and options): read, checked, edited and saved."""
