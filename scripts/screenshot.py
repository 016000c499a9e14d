"""Make docs/dashboard.png from the example sessions: python -m scripts.screenshot

It needs the dev extra and Chromium. The page uses the font Inter where that is installed.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.serve.dashboard.serving import ABSENT, chromium, find_chromium, serving

PICTURE = Path(__file__).parents[1] / "docs" / "dashboard.png"
WIDTH, MARGIN = 1240, 15
LARGEST = 250_000  # bytes


def take() -> bytes:
    """The overview, down to its charts."""
    with (
        TemporaryDirectory() as home,
        serving("--examples", env={**os.environ, "EIDOS_HOME": home}) as server,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": WIDTH, "height": 1600})
        page.goto(server.address)
        charts = page.locator(".card", has_text="Accuracy over time").bounding_box()
        return page.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": charts["y"] + charts["height"] + MARGIN})


if __name__ == "__main__":
    if not find_chromium():
        sys.exit(ABSENT)
    if len(picture := take()) > LARGEST:
        sys.exit(f"the picture has {len(picture):,} bytes, more than the limit of {LARGEST:,}")
    PICTURE.write_bytes(picture)
    print(f"Wrote {PICTURE} ({len(picture):,} bytes)")
