"""Readers. Their libraries are imported on first use, which keeps `import hdrcore` quick."""
