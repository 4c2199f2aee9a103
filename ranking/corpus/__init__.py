"""A study's documents, from upload to the sets that people judge."""
