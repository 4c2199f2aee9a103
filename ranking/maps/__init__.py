"""The concept map: which statement labels the link between two concepts, and why."""
