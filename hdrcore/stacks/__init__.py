"""Arrays of densities shaped (frames, *space), worked through in cache-sized blocks."""
