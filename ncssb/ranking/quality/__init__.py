"""A ranker that predicts which triples reviewers accept."""
