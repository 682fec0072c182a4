from pathlib import Path
from typing import Any

import click

from . import options


def _setting(name: str, meaning: str, **details: Any) -> Any:
    variable = "HDR_" + name.upper().replace("-", "_")
    return click.option(
        f"--{name}", help=meaning, envvar=variable, show_envvar=True, show_default=True, **details
    )


_COUNT, _AMOUNT = click.IntRange(1), click.FloatRange(0, 1e9, min_open=True)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--time", is_flag=True, help="Read the files as a decoder's stacks.")
@options.burn_in
@_setting("lessons", "A folder of your own lessons.", type=_FOLDER)
@_setting("public", "Serve everyone, under the public limits.", is_flag=True)
@_setting("address", "Where to listen: 127.0.0.1, or 0.0.0.0 with --public.")
@_setting("port", "The port.", default=5006, type=click.IntRange(0, 65535))
@_setting("allow-origin", "A host[:port] that visitors type. Repeatable.", multiple=True)
@_setting("prefix", "The path that the pages are under.", default="")
@_setting("workers", "Processes that share the port.", type=click.IntRange(1, 128))
@_setting("job-processes", "Processes for data and slow work.", type=click.IntRange(0, 128))
@_setting("max-upload-mb", "The largest upload.", type=_AMOUNT)
@_setting("max-values", "The most numbers in an uploaded table.", type=_COUNT)
@_setting("max-visitors", "Open pages.", type=_COUNT)
@_setting("max-memory-mb", "Data and jobs that would pass this are refused.", type=_AMOUNT)
@_setting("max-jobs", "Heavy jobs at once for each visitor.", type=_COUNT)
@_setting("idle-minutes", "How long an untouched page stays connected.", type=_AMOUNT)
def serve(
    files: tuple[Path, ...], no_browser: bool, time: bool, burn_in: float | None, **chosen: Any
) -> None:
    """Open the dashboard. This is the default command."""
    from ..data.loaded import load
    from ..settings import settings_from

    settings = settings_from(**chosen)
    runs = load(files, as_recording=time, burn_in=burn_in) if files else []
    from ..hosting.server import serve

    try:
        serve(settings, not (no_browser or settings.is_public), runs)
    except OSError as error:
        if error.filename or error.errno is None:  # not about the port
            raise
        place = f"{settings.address}:{settings.port}"
        message = f"Cannot listen on {place} ({error.strerror}). Try another --port."
        raise click.ClickException(message) from error
