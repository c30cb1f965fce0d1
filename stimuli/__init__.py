"""Select matched groups of stimuli."""
