"""Sentence projects: people's labels, the index, the labeller and its suggestions."""
