"""`relate`: how related two uses of a word are."""
