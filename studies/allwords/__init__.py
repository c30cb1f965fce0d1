"""The use that Utt & Padó 2011 propose: one type per discourse as a prior for disambiguation."""
