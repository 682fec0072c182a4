"""Chains as small SVG lines."""

import numpy as np

from hdrcore.checks import Floats

WIDTH, HEIGHT = 300, 60
_MOST_CHAINS = 6


def trace_lines(chains: list[Floats]) -> list[str]:
    """Each step along a line spans the lowest and highest draw in it, so no excursion is lost."""
    chains = [finite for chain in chains[:_MOST_CHAINS] if len(finite := chain[np.isfinite(chain)])]
    if not chains:
        return []
    low, high = min(map(np.min, chains)), max(map(np.max, chains))
    lines, longest = [], max(map(len, chains))
    for chain in chains:
        starts = np.unique(np.linspace(0, len(chain) - 1, WIDTH // 2).astype(int))
        ends = np.column_stack(
            (np.minimum.reduceat(chain, starts), np.maximum.reduceat(chain, starts))
        )
        y = HEIGHT * (high - ends.ravel()) / (high - low or 1)
        x = np.repeat(starts, 2) * WIDTH / longest
        lines.append(
            " ".join(f"{across:.0f},{down:.0f}" for across, down in zip(x, y, strict=True))
        )
    return lines
