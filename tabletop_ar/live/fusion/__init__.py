"""Decides where each piece is from what every camera reports. Start reading at `fusion.py`."""
