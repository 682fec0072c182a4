"""What a page leaves with: a figure, a table and a script. No Panel."""
