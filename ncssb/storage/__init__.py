"""Atomic writes, hashing, decoding, table schemas and JSON records."""
