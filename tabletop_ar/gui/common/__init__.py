"""What every window shares: the theme, small widgets, messages and background jobs."""
