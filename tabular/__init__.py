"""Table input and output: one reader and one writer, shared by all commands."""
