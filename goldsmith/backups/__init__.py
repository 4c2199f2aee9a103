"""Everything that a Goldsmith holds, in one file that either database can restore."""
