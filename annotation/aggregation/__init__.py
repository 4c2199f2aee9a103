"""Scores and reliability, computed from arrays and DataFrames."""
