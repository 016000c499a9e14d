"""What a 1,000-line instruction file costs: the hook benchmark in a project that has one, and reading it once."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import bench_hook
from benchmarks.measuring import Figure, timed
from eidos.sources.instructions.finding import find_obligations

_RULES = """# Shop

## Before every commit

```sh
make lint
make test
```

- After any change, run `mypy src`.
- Use `uv`, never `pip`.
- Never force push, and never use `git stash`.
- Do not edit `dist/`.
- Use conventional commits.
"""
_SECTION = """
## Area {0}

The module in `src/area{0}/` turns orders into invoices. It must not import the web layer, and always uses `Money`.

- Prefer small functions, and never swallow an error.
- When changing `src/area{0}/`, run `make test-area{0}`.
- See `docs/area{0}.md` before you add a field.

```sh
make build-area{0}   # build it
make serve-area{0}   # serve it
```

| File | Job |
|---|---|
| `api.py` | The routes |
| `tax.py` | The rates |

It was split from the cart, whose tests still cover most of it.
"""


def run(data: Path | None) -> Iterator[Figure]:
    text = _RULES + "".join(_SECTION.format(number) for number in range(50))
    assert text.count("\n") >= 1_000
    yield Figure("finding its instructions, once for each change", timed(lambda: find_obligations(text)) * 1000, "ms")
    with tempfile.TemporaryDirectory() as folder:
        bench_hook.fill(Path(folder))
        Path(folder, "project", "AGENTS.md").write_text(text)
        yield from bench_hook.measure(Path(folder))
