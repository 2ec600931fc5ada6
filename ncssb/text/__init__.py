"""Normalization, sentence splitting, idiom matching, alignment and substitution."""
