"""Adding and editing terrain."""
