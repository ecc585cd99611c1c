"""Turning a view into marks: shapes and labels in table inches."""
