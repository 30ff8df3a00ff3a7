"""Measures of each method, beside its baselines."""
