"""Draws viewer.png: example.txt as the packaged model resolves it, with one link in focus.

Needs the dev extra, and Chromium on PATH.
"""

import argparse
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

import spanbridge
from spanbridge.formats import read_documents
from spanbridge.view import page_html

HERE = Path(__file__).parent
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", nargs="?", type=Path, default=HERE / "example.txt")
    parser.add_argument("-o", "--output", type=Path, default=HERE / "viewer.png")
    parser.add_argument("--link", type=int, default=-1, help="the index of the link in focus")
    options = parser.parse_args()
    chromium = shutil.which("chromium") or sys.exit("error: chromium is not on PATH; install it")

    document = next(read_documents(options.input))
    if not document.mentions:
        document = spanbridge.load()(document.passage())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        page = browser.new_page(viewport={"width": 1120, "height": 1000}, device_scale_factor=2)
        page.set_content(page_html([document]))
        if document.links:
            page.locator("#arrows g").nth(options.link).focus()
        # A still picture should show every link, so the others do not fade as they do in use.
        page.add_style_tag(content="g { opacity: 1 !important; } #status { display: none; }")
        boxes = [page.locator(part).bounding_box() for part in ("main", "aside", "#card")]
        height = max(box["y"] + box["height"] for box in boxes if box) + 20
        page.screenshot(path=options.output, clip={"x": 0, "y": 0, "width": 1120, "height": height})
        browser.close()
    print(f"{options.output}: {len(document.links)} links")


if __name__ == "__main__":
    main()
