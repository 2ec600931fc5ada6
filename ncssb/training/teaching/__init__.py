"""Teaching idioms to a frozen encoder. docs/teaching.md describes the method."""
