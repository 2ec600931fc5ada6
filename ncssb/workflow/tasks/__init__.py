"""One function per rule, named like the rule, in one module per file of rules/.

A task reads its inputs, calls the library and writes its outputs. Library imports are lazy, so
that loading the Snakefile imports no heavy library and a job imports only what its task uses.
"""
