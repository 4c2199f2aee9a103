"""Which tuples a study asks, and making them into tasks."""
