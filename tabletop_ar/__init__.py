"""A referee's assistant for miniature wargames."""
