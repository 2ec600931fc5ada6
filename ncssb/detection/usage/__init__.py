"""The usage classifier, which tells a figurative use of an idiom from a literal one."""
