"""The one table reader and writer. Importing it loads pandas; `tasks.limits` holds the light constants."""

from tasks.files.folders import read_documents
from tasks.files.read import read_table
from tasks.files.table import Table
from tasks.files.write import write_table

__all__ = ["Table", "read_documents", "read_table", "write_table"]
