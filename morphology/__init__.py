"""Spelling normalization and lemmatization."""
