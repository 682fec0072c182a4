"""Results as text, LaTeX and tables."""
