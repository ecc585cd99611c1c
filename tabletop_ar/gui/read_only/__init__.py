"""Looking at a view without changing the game: shared by the replay and the sides' windows."""
