"""Building a game without a text editor: its forces, terrain, sides and options."""
