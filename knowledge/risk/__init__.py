"""Decides which edits need a second person's approval. `rules` is the one definition of high risk."""
