"""Word sense disambiguation of English text, with a small encoder and trained weights."""
