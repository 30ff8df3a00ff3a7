"""Glossator's methods, on plain typed values: sentences, encoders, search, labelling and draft revision."""
