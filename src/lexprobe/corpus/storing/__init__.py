"""From tokens to shards of ids, and from shards to a token store."""
