"""The referee's window: the table, the panels beside it and every command."""
