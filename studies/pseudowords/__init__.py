"""Category-based pseudowords (Nakov & Hearst 2003)."""
