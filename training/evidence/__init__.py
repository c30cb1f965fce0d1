"""Compute the features of sense pairs from a dictionary, translations and an encoder."""
