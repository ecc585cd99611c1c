"""Pages to print at true size: unit tabs, terrain tags, anchor cards and the calibration board."""
