"""Following tagged pieces from frame to frame, with work spent only where the picture changed."""
