"""Goldsmith's Python interface: functions on DataFrames, which need no database. pandas loads on first use."""

from goldsmith.api import agreement, extract, rank, score, train
from tasks.errors import UserError

__all__ = ["UserError", "agreement", "extract", "rank", "score", "train"]
