"""Runs a subject on the corpus, the deck and the laws, and reaches a verdict."""
