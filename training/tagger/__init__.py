"""Train the tagger, and estimate the corpus counts with it."""
