"""Training, evaluating and saving rankers. It imports no Django."""
