"""Is this set-up good enough to play on, and if not, what would help?"""
