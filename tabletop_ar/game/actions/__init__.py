"""What changes a game: the referee's actions, moves, turns, edits and undo."""
