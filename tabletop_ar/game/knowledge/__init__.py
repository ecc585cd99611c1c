"""What each side knows: how it learns of enemies, and the game as built from that alone."""
