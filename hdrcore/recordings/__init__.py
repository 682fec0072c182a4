"""A decoder's output over time: a prediction and a likelihood for each frame."""
