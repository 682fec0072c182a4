"""Options that several commands take, and the writing of their output."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from hdrcore.report.tables import Table
    from hdrcore.samples import Samples

_TABLE_FORMATS = {"text": "txt", "json": "json", "csv": "csv", "markdown": "md", "latex": "tex"}


def _coverage(_context: click.Context, _option: click.Parameter, value: Any) -> Any:
    for one in value if isinstance(value, tuple) else [value]:
        if one is not None and not 0 < one < 1:
            raise click.BadParameter(f"give a fraction between 0 and 1, such as 0.95, not {one:g}.")
    return value


def coverage(help: str, **more: Any) -> Callable[[Any], Any]:
    return click.option("--coverage", type=float, callback=_coverage, help=help, **more)


def _together(*decorators: Any) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


files = click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
burn_in = click.option(
    "--burn-in", type=float, help="Fraction or rows of each chain to drop.  [default: found]"
)
draws = _together(
    files,
    burn_in,
    click.option(
        "--variable", "-v", "names", multiple=True, help="Only this variable; repeatable."
    ),
    click.option("--weights", help="The weight column, or 'none'.  [default: recognised]"),
    click.option("--by", help="A text column that splits the table into groups."),
    click.option("--period", type=float, help="Put the variables on a circle, such as 360."),
)
table_output = _together(
    click.option(
        "--output",
        "-o",
        type=click.Path(dir_okay=False, path_type=Path),
        help="A .txt, .json, .csv, .md or .tex file.",
    ),
    click.option(
        "--format", "form", type=click.Choice(list(_TABLE_FORMATS)), help="Overrides the extension."
    ),
)


def load(
    files: tuple[Path, ...],
    burn_in: float | None,
    names: tuple[str, ...],
    weights: str | None,
    by: str | None,
    period: float | None,
) -> list["Samples"]:
    from dataclasses import replace

    from hdrcore.io.files import read_runs
    from hdrcore.io.reading import AUTOMATIC

    column = AUTOMATIC if weights is None else None if weights.lower() == "none" else weights
    runs = [reading.samples(burn_in, column) for reading in read_runs(files)]
    runs[0].require([name for name in names if not any(name in run.names for run in runs)])
    if names:
        runs = [run.select(kept) for run in runs if (kept := [n for n in names if n in run.names])]
    if period is not None:
        _check_angles([] if names else runs, period)
        runs = [replace(run, periods=dict.fromkeys(run.names, period)) for run in runs]
    return [group for run in runs for group in run.split(by).values()] if by else runs


def _check_angles(runs: list["Samples"], period: float) -> None:
    for run in (run for run in runs if len(run.names) > 1):
        for name in (
            name for name in run.names if period > 0 and (abs(run[name]) > 1.001 * period).any()
        ):
            raise click.UsageError(
                f"--period would wrap {name!r}, which goes beyond {period:g}. "
                "Name the angles with --variable."
            )


def check_output(output: Path | None, inputs: tuple[Path, ...], suffixes: Any) -> str:
    """The output's extension, checked before any work is done."""
    if output is None:
        return ""
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise click.UsageError(f"--output would overwrite the input {output}.")
    if not output.parent.is_dir():
        raise click.UsageError(f"The folder {output.parent} does not exist.")
    suffix = output.suffix.lower().lstrip(".")
    if suffixes and suffix not in suffixes:
        raise click.UsageError(
            f"--output must end in one of: {', '.join(f'.{s}' for s in suffixes)}."
        )
    return suffix


@contextmanager
def whole_or_not_at_all(output: Path) -> Iterator[Path]:
    """A place to write, which takes the final name only once it is complete."""
    if output.exists() and not output.is_file():  # a device or a pipe must not be replaced
        yield output
        return
    partial = output.with_name(f".{output.name}.{os.getpid()}.part")
    try:
        yield partial
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)


def table_writer(
    output: Path | None, form: str | None, inputs: tuple[Path, ...]
) -> Callable[["Table"], None]:
    suffix = check_output(output, inputs, () if form else _TABLE_FORMATS.values())

    def write(table: "Table") -> None:
        from hdrcore.report.tables import FORMATS

        text = FORMATS[_TABLE_FORMATS[form] if form else suffix or "txt"](table)
        if output is None:
            click.echo(text.encode(), nl=False)
            return
        with whole_or_not_at_all(output) as partial:
            partial.write_text(text, encoding="utf-8")

    return write


@contextmanager
def progress_bar(label: str) -> Iterator[None]:
    """On standard error, and only in a terminal."""
    from hdrcore.progress import watching

    bar = click.progressbar(
        length=200, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()
    )
    with bar, watching(lambda share: bar.update(max(0, int(200 * share) - bar.pos))):
        yield
