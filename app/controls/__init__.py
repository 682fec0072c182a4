"""HTML controls, rendered from the Params that they set."""
