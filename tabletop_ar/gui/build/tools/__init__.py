"""What the mouse does on the table while a game is built."""
