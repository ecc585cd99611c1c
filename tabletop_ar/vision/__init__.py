"""From a camera's pixels to poses in table inches. It knows no game."""
