"""Scenario, army and terrain files: reading and saving them."""
