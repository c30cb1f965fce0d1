"""The experiments of Utt & Padó 2011, and the report."""
