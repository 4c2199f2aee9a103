"""The REST API: what every route shares, and the routes of studies and their work."""
