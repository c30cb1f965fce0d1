"""Find and download data packages and models."""
