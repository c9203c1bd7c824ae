"""Knowledge about nouns: lemmas, word lists, WordNet's parts and wholes, and mined associations."""
