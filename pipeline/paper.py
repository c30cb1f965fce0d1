"""The results reported by Utt & Padó 2011."""

CUTOFF = 81
U = 436.5
N_WORDS_OF_A_CLASS = 24
AUC = U / N_WORDS_OF_A_CLASS**2

N_PAIRS, N_SINGLETONS, N_BINS, N_POLYSEMOUS = 663, 56, 135, 113
TABLE_4 = "act com, act art, com hum, act sta, art hum"
TABLE_5 = {
    "chicken": "anm evt fod hum",
    "lamb": "anm fod hum",
    "salmon": "anm atr fod nat",
    "duck": "anm art fod qud",
}

N_DISCOURSES, N_DISCOURSE_NOUNS = 7_520, 1_088
ONE_SENSE, ONE_TYPE = 0.69, 0.76
WORDS_PER_TEXT = (645, 1_023)
# Type pair -> (violations of one type per discourse, frequency, bin).
TABLE_7 = {
    ("com", "psy"): (89, 365, 13),
    ("act", "psy"): (88, 588, 7),
    ("psy", "sta"): (79, 338, 14),
    ("act", "atr"): (79, 491, 9),
    ("act", "art"): (67, 753, 2),
    ("act", "sta"): (60, 615, 4),
    ("act", "com"): (59, 755, 1),
    ("atr", "sta"): (58, 594, 6),
}
COEFFICIENTS = {"n_types": -0.50, "pi": -0.91}
DEVIANCE_OF_PI = 40
