"""Triples for the idioms that Bronze misses."""
