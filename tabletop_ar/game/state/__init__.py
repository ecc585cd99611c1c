"""The game at one moment: its stored facts, the position made from them, and its verdicts."""
