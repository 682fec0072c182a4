"""The command line. Heavy imports wait until a command needs them, so that --help is quick."""

import click


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--port", default=5006, type=click.IntRange(0, 65535), show_default=True)
@click.option("--address", default="127.0.0.1", show_default=True, help="Where to listen.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def main(port: int, address: str, no_browser: bool) -> None:
    """Explore distributions and their highest density regions in the browser."""
    from .server import serve

    try:
        serve(address, port, open_browser=not no_browser)
    except OSError as error:
        raise click.ClickException(
            f"Cannot listen on {address}:{port} ({error.strerror}). Try another --port."
        ) from error
