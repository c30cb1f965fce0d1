"""Produce the model-labelled senses of meanings/data/labels: batches, validation and merging."""
