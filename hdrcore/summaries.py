"""`summarize`, for one variable or for each of many."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from .checks import ONE_SIGMA, check_coverage
from .conventions import CONVENTIONS, Convention
from .densities.line import Density1D
from .density import Density
from .errors import InputError
from .estimation import estimate, estimate_variables
from .io.objects import as_samples, has_named_variables
from .report.latex import safe_math
from .report.notation import percent
from .report.tables import Math, Table
from .samples import Samples
from .summary import Summary


def name_cell(name: str, samples: Samples | None) -> Math | str:
    math = samples and safe_math(samples.labels.get(name, ""))
    return Math(name, math) if math else name


def piece_records(summary: Summary, **keys: Any) -> list[dict[str, Any]]:
    shared = {"convention": summary.convention, "coverage": summary.coverage, "best": summary.best}
    return [
        keys
        | shared
        | asdict(piece)
        | {"effective_size": summary.effective_size, "text": summary.text}
        for piece in summary.pieces
    ]


@dataclass(frozen=True, eq=False, repr=False)
class Summaries(Mapping[str, Summary]):
    """A Summary by variable name. `failures` says why any variable has none."""

    samples: Samples
    found: dict[str, Summary]
    failures: dict[str, str]

    def __getitem__(self, name: str) -> Summary:
        return self.found[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.found)

    def __len__(self) -> int:
        return len(self.found)

    def __repr__(self) -> str:
        return summary_table([self]).as_text()

    def _repr_html_(self) -> str:
        return summary_table([self]).as_html()


def summary_table(runs: Sequence[Summaries], errors: bool = False) -> Table:
    rows, notes, records = [], [], []
    is_markov, many = any(run.samples.order == "markov" for run in runs), len(runs) > 1
    for run in runs:
        samples = run.samples
        notes += [f"{samples.title}. {samples.describe()}", *map(str, samples.cautions)]
        notes += [f"{name}: {why}" for name, why in run.failures.items()]
        for name, summary in run.items():
            checks = samples.diagnostics(name)
            row = [samples.title] * many + [
                name_cell(name, samples),
                Math(summary.text, summary.latex),
            ]
            row += [f"{checks.ess:.0f}", f"{checks.r_hat:.3f}"] * is_markov
            rows.append(["" if cell == "nan" else cell for cell in row])
            pieces = piece_records(summary, run=samples.title, variable=name)
            for index, ends in enumerate(summary.errors().tolist() if errors else []):
                pieces[index] |= {"low_error": ends[0], "high_error": ends[1]}
                notes.append(f"{name}: the ends are good to {ends[0]:.2g} and {ends[1]:.2g}.")
            records += [piece | asdict(checks) for piece in pieces]
            said = {"constant", *(caution.kind for caution in samples.cautions)} - {"dropped"}
            notes += [
                f"{name}{f' in {samples.title}' * many}: {caution}"
                for caution in summary.cautions
                if caution.kind not in said
            ]
    first = next(summary for run in runs for summary in run.values())
    result = f"{first.report.label}, {percent(first.coverage)}"
    headings = ["Run"] * many + ["Variable", result] + ["ESS", "R-hat"] * is_markov
    return Table(headings, rows, notes, records)


def summarize(
    draws: Any, coverage: float = ONE_SIGMA, *, convention: Convention = "hdr", **options: Any
) -> Any:
    """A Summary of one variable's draws, or of a Density that is already made.

    Samples, a DataFrame, a Dataset or an array of columns give a Summary by name; `names` picks
    some. `convention` is "hdr", "shortest", "quantiles" or "mean". Other options go to `estimate`.

    >>> import numpy as np
    >>> summarize(np.random.default_rng(1).normal(2.1e-9, 3e-11, 100_000)).text
    '(2.100 ± 0.030) × 10⁻⁹'
    """
    coverage = check_coverage(coverage)
    if convention not in CONVENTIONS:
        raise InputError(f"convention must be one of {', '.join(CONVENTIONS)}, not {convention!r}.")
    if has_named_variables(draws):
        samples = as_samples(draws)
        densities, failures = estimate_variables(samples, **options)
        found = {
            name: Summary(density, coverage, convention) for name, density in densities.items()
        }
        return Summaries(samples, found, failures)
    if isinstance(draws, Density) and options:
        raise InputError(f"{', '.join(options)} can be given with draws, but not with a Density.")
    density = draws if isinstance(draws, Density) else estimate(draws, **options)
    if not isinstance(density, Density1D):
        raise InputError("summarize takes one variable. For pairs, use hdr(estimate(draws)).")
    return Summary(density, coverage, convention)
