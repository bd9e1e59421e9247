"""How long the workbook takes to give its first output, and how much it downloads by then."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.downloads import Counting
from tools import ROOT
from tools.pdf.printing import find_chromium
from tools.serving import serving
from tools.workbook import address_of
from tools.workbook.notebooks import workbook_chapters


def first_output(page: Page, url: str) -> str:
    """Open an exercise, run its stub as soon as Python is ready, and return a row of the table."""
    Counting.sizes.clear()
    started = time.perf_counter()
    page.goto(url)
    page.wait_for_selector(".jp-CodeCell.jp-mod-active")
    readable = time.perf_counter() - started
    page.wait_for_selector("#workbook-bar[data-state=ready]")
    page.evaluate("jupyterapp.commands.execute('notebook:run-cell').then(() => null)")
    page.get_by_text("Exercise 1.3: not yet").wait_for()
    answered = time.perf_counter() - started
    return f"{readable:.1f} | {answered:.1f} | {sum(Counting.sizes) / 1e6:.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, default=ROOT / "_build/html")
    site = parser.parse_args().site
    if not (site / "workbook").is_dir():
        parser.error(f"{site} has no workbook. Run `make site` first.")
    # A profile on disk, as a reader has: one in memory caches no large file.
    with (
        serving(site, Counting) as address,
        TemporaryDirectory() as profile,
        sync_playwright() as playwright,
    ):
        url = address + "/" + address_of(workbook_chapters()[0], "1.3")
        context = playwright.chromium.launch_persistent_context(
            profile, executable_path=find_chromium()
        )
        context.set_default_timeout(120_000)
        print("| Visit | Exercise shown, s | First output, s | Downloaded, MB |\n|---|--:|--:|--:|")
        for visit in ("first", "second"):
            with context.new_page() as page:
                print(f"| {visit} | {first_output(page, url)} |")
        context.close()
