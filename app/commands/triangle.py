from pathlib import Path
from typing import Any

import click

from . import options

_KINDS = ("pdf", "svg", "png", "tex", "md", "csv", "json", "txt")


@click.command()
@options.draws
@options.coverage("A mass to enclose; repeatable.  [default: 0.683, 0.954]", multiple=True)
@click.option(
    "--columns",
    type=click.Choice(["1", "2"]),
    default="2",
    show_default=True,
    help="The figure's width.",
)
@click.option(
    "--contours", is_flag=True, help="Write the contours' coordinates to the .csv output."
)
@click.option("--label", "labels", multiple=True, help="A run's name, in order; repeatable.")
@click.option(
    "--output",
    "-o",
    "outputs",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A figure (.pdf, .svg, .png) or a table (.tex, .md, .csv, .json); repeatable.",
)
def triangle(
    coverage: tuple[float, ...],
    columns: str,
    contours: bool,
    labels: tuple[str, ...],
    outputs: tuple[Path, ...],
    **source: Any,
) -> None:
    """Draw the triangle plot of up to four runs, or print their intervals."""
    kinds = [options.check_output(output, source["files"], _KINDS) for output in outputs]
    if contours and "csv" not in kinds:
        raise click.UsageError("--contours needs an --output that ends in .csv.")
    from hdrcore.checks import ONE_SIGMA, TWO_SIGMA
    from hdrcore.triangles import MOST_VARIABLES

    from ..data.loaded import Run
    from ..export.bundle import FIGURE_FORMATS
    from ..joint_view import MOST_RUNS, Request, build_view

    runs = options.load(**source)
    shared = [name for name in runs[0].names if all(name in run.names for run in runs)]
    names = tuple(dict.fromkeys(source["names"] or shared))
    if len(runs) > MOST_RUNS:
        raise click.UsageError(
            f"These files are {len(runs)} runs; at most {MOST_RUNS} can be overlaid."
        )
    if len(labels) > len(runs):
        raise click.UsageError(f"There are more labels than runs, which number {len(runs)}.")
    if not 0 < len(names) <= MOST_VARIABLES:
        raise click.UsageError(
            f"The runs share {len(names)} variables. Choose 1 to {MOST_VARIABLES} with --variable."
        )
    with options.progress_bar("Fitting"):
        export = build_view(
            Request(tuple(map(Run, runs)), names, coverage or (ONE_SIGMA, TWO_SIGMA), labels=labels)
        ).export()
    for output, kind in zip(outputs, kinds, strict=True):
        wanted = (
            kind + columns
            if kind in FIGURE_FORMATS
            else "contours"
            if contours and kind == "csv"
            else kind
        )
        with options.whole_or_not_at_all(output) as partial:
            partial.write_bytes(export.file(wanted)[1])
    if not outputs:
        click.echo(export.file("txt")[1], nl=False)
