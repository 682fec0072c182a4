"""What a page shows, as bounded Params. No widgets and no plots."""
