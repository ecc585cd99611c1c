"""Adding and editing units."""
