"""Query the lexicon: word, score, patterns, sql, import and export."""
