"""Outside workers: what a batch costs, their visits, and their pay."""
