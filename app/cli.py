"""The hdr-explorer command."""

import os
import sys
from typing import Any

import click

from .commands.modes import modes
from .commands.overlap import overlap
from .commands.serve import serve
from .commands.summarize import summarize
from .commands.triangle import triangle


class _Commands(click.Group):
    """With no command named, the dashboard is meant. Every error is one line."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, "-h", "--help", "--version"):
            args = ["serve", *args]
        return super().parse_args(ctx, args)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Options of the dashboard"):
            formatter.write_dl(
                [row for option in serve.params if (row := option.get_help_record(ctx))]
            )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            click.echo(f"Error: {error.format_message()}", err=True)
            sys.exit(2)
        except (ValueError, OSError) as error:
            from hdrcore import InputError

            if isinstance(error, BrokenPipeError) or not isinstance(error, InputError | OSError):
                raise
            raise click.ClickException(" ".join(str(error).split())) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hdr-explorer")
def main() -> None:
    """Explore distributions and their highest density regions.

    With no command, `hdr-explorer [FILE ...]` opens the dashboard on those files.
    """
    # The matrices are small, and BLAS threads that wait for a busy core slow a fit tenfold.
    for library in ("OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ.setdefault(f"{library}_THREADS", "1")


for _command in (serve, summarize, triangle, modes, overlap):
    main.add_command(_command)
