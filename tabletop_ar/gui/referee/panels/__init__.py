"""The panels and bars around the referee's table."""
