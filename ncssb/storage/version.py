"""The package's version. A job may run from a checkout, which has no installed metadata."""

__version__ = "0.2.0"
