from pathlib import Path
from typing import Any

import click

from . import options


@click.command()
@options.draws
@options.coverage("The mass to enclose.  [default: 0.683]")
@click.option(
    "--convention",
    type=click.Choice(["hdr", "shortest", "quantiles", "mean"]),
    default="hdr",
    show_default=True,
)
@click.option("--errors", is_flag=True, help="Add the Monte Carlo error of each end.")
@options.table_output
def summarize(
    coverage: float | None,
    convention: Any,
    errors: bool,
    output: Path | None,
    form: str | None,
    **source: Any,
) -> None:
    """Print each variable's best value and region."""
    write = options.table_writer(output, form, source["files"])
    from hdrcore.checks import ONE_SIGMA
    from hdrcore.summaries import summarize, summary_table

    runs = [
        summarize(run, coverage or ONE_SIGMA, convention=convention)
        for run in options.load(**source)
    ]
    write(summary_table(runs, errors))
