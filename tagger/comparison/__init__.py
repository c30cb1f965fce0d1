"""Compare how the senses of each word are distributed in two or more sources of counts."""
