"""Find the places in a picture where a small tag might be."""
