"""Moves: where a unit may go, flagging illegal moves, and withdrawing after a draw."""
