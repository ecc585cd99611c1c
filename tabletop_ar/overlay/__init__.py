"""Draws a view of the game: `marks` decides what to show, in inches, and `render` turns that into pixels."""
