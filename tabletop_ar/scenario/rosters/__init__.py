"""Rosters: lists of units from spreadsheets and the clipboard."""
