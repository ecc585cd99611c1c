"""Working out which model went where between two pictures. Start reading at `outcomes.py`."""
