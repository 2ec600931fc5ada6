"""Tokenizer rules that replace idioms with their tokens, stored in `tokenizer.json`."""
