"""The start page, shown while no game is open."""
