"""The catalog of public data, downloads, and one reader for each input format."""
