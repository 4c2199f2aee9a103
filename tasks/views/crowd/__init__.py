"""The manager's pages about paid work."""
