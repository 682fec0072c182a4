"""What an estimator is, and what an estimate remembers of its making."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..densities.line import Density1D
from ..densities.point import Point
from ..preparation import Column
from ..progress import tracked

_REPLICAS = 30


class Method(ABC):
    """An estimator's settings. The same draws always give the same density."""

    @abstractmethod
    def fit_line(self, column: Column) -> Density1D:
        """Estimate from a column with at least two different values."""


@dataclass(frozen=True, eq=False)
class Origin:
    column: Column
    method: Method

    @cached_property
    def replicas(self) -> list[Density1D]:
        """Estimates from resampled draws. They show how much of the answer is chance."""
        draws, generator = self.column.draws, np.random.default_rng(0)
        if len(draws) == 1:
            return [Point(float(draws.values[0]))] * 2
        replicas, spiked = [], self.column.point_masses is not None
        for _ in tracked(range(_REPLICAS)):
            column = replace(self.column, draws=draws.resampled(generator, spiked))
            replicas.append(self.method.fit_line(column))
            replicas[-1].origin = Origin(column, self.method)
        return replicas
