"""Choosing a game's rules, table, sides and options."""
