"""The record on disk: its entries, how they are written and read, and the history they give."""
