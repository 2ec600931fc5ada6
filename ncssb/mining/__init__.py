"""Mining triples from books."""
