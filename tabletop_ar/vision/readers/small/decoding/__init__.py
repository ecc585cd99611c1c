"""Decide which tag lies at a candidate place, by fitting blurred tags to the picture."""
