"""A view of the game becomes marks in table coordinates."""
