"""Running a game's cameras: their threads, their frames' way to the record, and the photos and video."""
