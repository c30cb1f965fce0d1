"""Produce the data that ships: evidence, labels, link models and the tagger."""
