"""Fit and cross-validate the logistic models of `meanings`."""
