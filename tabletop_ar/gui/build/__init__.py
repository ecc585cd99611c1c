"""Building a game without a text editor: the start page, forces, terrain and options."""
