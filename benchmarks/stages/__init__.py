"""One benchmark per stage: its inputs, ncssb's implementation and a reference implementation."""
