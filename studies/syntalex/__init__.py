"""SyntaLex (Mohammad & Pedersen 2004): lexical and syntactic features for a lexical sample."""
