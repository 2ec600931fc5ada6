"""Methods that train an encoder on idioms, and their losses."""
