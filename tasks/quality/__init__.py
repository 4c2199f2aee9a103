"""Whose answers to trust: each annotator's figures and flags, and the rules that pause someone."""
