"""Turns a view into the rows, cards and sentences that a window shows, without Qt."""
