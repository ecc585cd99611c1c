"""Before buying or printing: where a camera must go, and what it will then be able to read."""
