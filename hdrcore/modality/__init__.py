"""How many modes there are, where, and whether they are real."""
