"""Finding and identifying tags in a picture."""
