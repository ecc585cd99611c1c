"""The geometry of one camera: its lens, and where it stands over the table."""
