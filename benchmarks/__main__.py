"""Run the benchmarks and print every ratio: python -m benchmarks [NAME...] [--data FOLDER]"""

import argparse
import importlib
import subprocess
import sys
from pathlib import Path

NAMES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; default: all")
parser.add_argument("--data", type=Path, help="a folder of recorded runs, in place of generated sessions")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"no benchmark is called {', '.join(sorted(unknown))}; choose from {', '.join(NAMES)}")

if len(arguments.names) != 1:  # Each gets a process of its own, since a child inherits its parent's peak memory.
    data = ["--data", arguments.data] if arguments.data else []
    statuses = [subprocess.call([sys.executable, "-m", "benchmarks", name, *data]) for name in arguments.names or NAMES]
    sys.exit(any(statuses))

missed, (name,) = 0, arguments.names
print(name, flush=True)
for figure in importlib.import_module(f"benchmarks.bench_{name}").run(arguments.data):
    holds = figure.most is None or figure.value <= figure.most
    missed += not holds
    target = "" if figure.most is None else f"at most {figure.most:g}: {'ok' if holds else 'MISSED'}"
    print(f"  {figure.name:62} {figure.value:9.2f} {figure.unit:4} {target:22} {figure.detail}".rstrip(), flush=True)
sys.exit(bool(missed))
