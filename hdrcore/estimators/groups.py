"""Splitting draws at gaps too wide to be chance, so that each group is fitted at its own scale."""

import numpy as np

from ..checks import Ints
from ..draws import Draws

_NEIGHBOURS = 20
_MOST_GROUPS = 60
_MOST_POINTS = 6_000
_FAR = 30  # spreads of the bulk


def group_borders(draws: Draws) -> Ints:
    """Indices at which groups start, and the end of the last."""
    values = draws.values
    # One point for each effective draw, or each run of draws if there are very many.
    count = int(min(draws.effective_size, _MOST_POINTS))
    if count < 8:
        return np.array([0, len(draws)])
    picked = draws.index_at((np.arange(count) + 0.5) / count)
    picked = np.concatenate(([0], picked, [len(draws) - 1]))
    picked = picked if draws.rounded else np.unique(picked)  # a heavy draw is still one draw
    x, here = values[picked], np.arange(len(picked) - 1)
    reach = min(_NEIGHBOURS, count // 3)
    before = x[here] - x[np.maximum(here - reach, 0)]
    after = x[np.minimum(here + 1 + reach, len(x) - 1)] - x[here + 1]
    # Near an end there are too few neighbours to judge by, and a tail is full of wide gaps.
    bulk = np.diff(draws.spread_quantile([0.16, 0.84]))[0]
    near_end = (here < reach // 2) | (here >= len(here) - reach // 2)
    inner = np.where(here < len(here) / 2, after, before)
    needed = np.where(
        near_end,
        _FAR * np.maximum(inner, bulk),
        np.maximum(before, after) * (_NEIGHBOURS / reach) * 1.2,
    )
    borders = []
    for index in np.flatnonzero(np.diff(x) > needed):
        gaps = np.diff(values[picked[index] : picked[index + 1] + 1])
        border = picked[index] + 1 + gaps.argmax()
        # Rounded values always have a step between them, which the gaps on either side show.
        beside = np.diff(values[max(border - 2, 0) : border + 2])
        rounding = draws.step or (beside.sum() - gaps.max() if draws.rounded else 0)
        if gaps.max() > needed[index] + 2 * rounding:
            borders.append((gaps.max(), border))
    widest = [border for _, border in sorted(borders)[-_MOST_GROUPS:]]
    return np.unique(np.array([0, *widest, len(draws)], dtype=np.intp))
