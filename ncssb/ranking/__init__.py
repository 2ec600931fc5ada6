"""Scoring and ordering triples."""
