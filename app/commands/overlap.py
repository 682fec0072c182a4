import signal
import sys
from pathlib import Path

import click

from . import options


@click.command()
@options.files
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A CSV file with one row a frame.",
)
@options.coverage("The mass to enclose.", default=0.95, show_default=True)
@click.option("--prediction", default="", help="The prediction's variable, or 'none'.")
@click.option("--likelihood", default="", help="The likelihood's variable, or 'none'.")
@click.option("--state", default="", help="One discrete state.  [default: all, summed]")
def overlap(files: tuple[Path, ...], output: Path | None, coverage: float, **choice: str) -> None:
    """Measure overlap and KL in each frame of a decoder's output."""
    options.check_output(output, files, ())
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that a partial file is removed
    from hdrcore.io.recordings import read_recording, trace

    recording = read_recording(*files, **choice)
    click.echo(" ".join(recording.notes), err=True)
    with options.progress_bar("Frames"):
        measured = trace(recording, coverage)
    if output is None:
        measured.write_csv(sys.stdout.buffer)
        return
    with options.whole_or_not_at_all(output) as partial, partial.open("wb") as stream:
        measured.write_csv(stream)
