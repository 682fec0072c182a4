"""Ways to turn draws into a Density."""
