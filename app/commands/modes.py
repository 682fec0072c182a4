from pathlib import Path
from typing import Any

import click

from . import options


@click.command()
@options.draws
@options.table_output
def modes(output: Path | None, form: str | None, **source: Any) -> None:
    """Print how many modes each variable has, where, and how sure that is."""
    write = options.table_writer(output, form, source["files"])
    from hdrcore.estimation import estimate_variables
    from hdrcore.modality.modes import modes_of
    from hdrcore.report.tables import Table

    runs, rows, notes, records = options.load(**source), [], [], []
    for run in runs:
        densities, failures = estimate_variables(run)
        notes += [f"{run.title}. {run.describe()}", *map(str, run.cautions)]
        notes += [f"{name}: {why}" for name, why in failures.items()]
        for name, density in densities.items():
            table = modes_of(density).table(run=run.title, variable=name)
            rows += [[run.title] * (len(runs) > 1) + [name, *row] for row in table.rows]
            notes += [f"{name}: {note}" for note in table.notes]
            records += table.records
    write(Table(["Run"] * (len(runs) > 1) + ["Variable", *table.headings], rows, notes, records))
