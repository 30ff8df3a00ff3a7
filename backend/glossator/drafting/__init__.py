"""Draft revision as a service: proposals in Label Studio, what clerks submit, and retraining from it."""
