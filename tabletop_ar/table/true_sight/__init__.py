"""True line of sight: how much of a target is seen, in three dimensions. Start at `shares.py`.

Every obstacle stands on the ground, so in any one direction from an eye all that is below some gradient is
hidden and all above it is seen. That gradient is the horizon. It is worked out exactly, in a few directions
across each target.
"""
