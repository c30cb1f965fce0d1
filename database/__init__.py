"""The connection, SQL files, atomic writes and the result cache."""
