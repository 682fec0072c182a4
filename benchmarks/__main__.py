"""python -m benchmarks [NAME ...] prints one table, and fails if a target is missed."""

import importlib
import sys

NAMES = (
    "stacks",
    "sliders",
    "accuracy_1d",
    "speed_1d",
    "reading",
    "joint",
    "modes",
    "recordings",
    "controls",
    "interfaces",
    "load",
)


def main() -> int:
    print("| Work | Unit | Ours | Peer | Advantage | Target |\n|---|---|---|---|---|---|")
    missed = False
    for name in sys.argv[1:] or NAMES:
        for row in importlib.import_module(f"benchmarks.{name}").rows():
            print(row, flush=True)
            missed |= row.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
