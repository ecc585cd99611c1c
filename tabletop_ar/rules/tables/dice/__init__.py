"""The parts that roll dice against a target number: fire and spotting."""
