"""The referee's menus and toolbar."""
