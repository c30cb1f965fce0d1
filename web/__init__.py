"""The site of `polysemy serve`: forms and pages over the public functions."""
