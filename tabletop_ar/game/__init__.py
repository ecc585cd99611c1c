"""Scenarios, the session, its record, and what each side knows."""
