"""What comes before the work: consent, and a stage's qualification test."""
