"""Lateral annotation: one search for a sentence's kin, and one undoable step that labels them."""
