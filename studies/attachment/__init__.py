"""Prepositional attachment by conceptual retrieval (Chen & Chang 1995, DeepAttach)."""
