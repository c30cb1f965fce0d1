"""Mine the regular patterns: sense shifts between two noun classes, or between noun and verb."""
