"""Fire: who may fire at whom across the squares, the reasons, and the Fire action."""
