"""From file names to a Recording."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..recordings.arrangement import DECODER_WORDS, Choice, arrange, stack_names
from ..recordings.recording import Recording
from ..recordings.trace import Trace
from .limits import LOCAL, Limits
from .variables import Stored, open_variables

RECORDING_SUFFIXES = (".npy", ".npz", ".mat", ".nc")


def open_files(paths: Sequence[Path], limits: Limits = LOCAL) -> dict[str, Stored]:
    """A stack whose name is taken already goes by its file's name too."""
    variables: dict[str, Stored] = {}
    for number, path in enumerate(paths, 1):
        found = open_variables(path, limits)
        taken = set(stack_names(found)) & set(variables)
        for name, variable in found.items():
            variables.setdefault(f"{name} (file {number})" if name in taken else name, variable)
    return variables


def is_recording(paths: Sequence[Path], limits: Limits = LOCAL) -> bool:
    """Whether the files are plainly a decoder's output, and not draws."""
    if not paths or any(path.suffix.lower() not in RECORDING_SUFFIXES for path in paths):
        return False
    try:
        variables = open_files(paths, limits)
    except InputError:
        return paths[0].suffix.lower() == ".mat"
    names = stack_names(variables)
    is_named = any(
        DECODER_WORDS.search(name) and not name.lower().startswith(("posterior", "prior"))
        for name in names
    )
    return paths[0].suffix.lower() == ".mat" or bool(names and (is_named or "time" in variables))


def read_recording(
    *sources: str | os.PathLike[str] | Mapping[str, Any],
    prediction: str = "",
    likelihood: str = "",
    state: str = "",
) -> Recording:
    """Open one or two stacks shaped (time, position) or (time, x, y), without loading them.

    A source is a file name, or a mapping of names to arrays.
    `prediction` and `likelihood` name the variables, or are "none"; by default they are known by
    their names, and else by their order. `state` picks one discrete state instead of their sum.
    """
    files = [Path(source) for source in sources if not isinstance(source, Mapping)]
    variables = open_files(files)
    for arrays in (source for source in sources if isinstance(source, Mapping)):
        variables |= {name: Stored.in_memory(np.asarray(array)) for name, array in arrays.items()}
    title = " and ".join(path.name for path in files) or "arrays"
    return arrange(title, variables, Choice(prediction, likelihood, state))


def trace(recording: Recording, coverage: float = 0.95) -> Trace:
    """Measure every frame, a chunk at a time."""
    return Trace(recording, coverage).fill()
