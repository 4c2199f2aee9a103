"""Finding concepts and candidate statements in English documents. It imports no Django."""
