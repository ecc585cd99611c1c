"""Planning a set-up before buying or printing: where a camera must go, and what it will read."""
