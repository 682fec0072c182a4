from pathlib import Path

import click

from . import options


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@click.option("--port", default=5006, type=click.IntRange(0, 65535), show_default=True)
@click.option("--address", default="127.0.0.1", show_default=True, help="Where to listen.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--time", is_flag=True, help="Read the files as a decoder's stacks.")
@options.burn_in
def serve(
    files: tuple[Path, ...],
    port: int,
    address: str,
    no_browser: bool,
    time: bool,
    burn_in: float | None,
) -> None:
    """Open the dashboard. This is the default command."""
    from ..library import load

    runs = load(files, as_recording=time, burn_in=burn_in) if files else []
    from ..server import serve

    try:
        serve(address, port, not no_browser, runs)
    except OSError as error:
        message = f"Cannot listen on {address}:{port} ({error.strerror}). Try another --port."
        raise click.ClickException(message) from error
