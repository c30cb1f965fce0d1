"""Render a word as terminal text, HTML or a figure."""
