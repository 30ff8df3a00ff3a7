"""Draft revision: propose the fact-based sentence that a draft of the court's view lacks."""
