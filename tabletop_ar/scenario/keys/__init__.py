"""The keys of scenarios and rosters, and how their values are read and written."""
