"""Reading, cleaning, deduplicating and sharding books, and listing their sentences."""
