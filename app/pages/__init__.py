"""One file a page. A page turns its state into a Picture."""
