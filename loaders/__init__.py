"""Readers for the source formats, one module per format."""
