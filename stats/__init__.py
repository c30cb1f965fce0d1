"""Numerical methods on arrays, independent of the database."""
