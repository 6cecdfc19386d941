"""Makes problems: from the deck's recipes, from the corpus, and by shrinking."""
