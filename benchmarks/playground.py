"""How soon the playground is ready, how fast it trains, and whether the page answers meanwhile.

Run `make site` first, or name a built site's folder.
"""

import argparse
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.downloads import Counting
from tools import ROOT
from tools.pdf.printing import find_chromium
from tools.serving import serving

VISITS = 3

# Changes the seed, and times the run and the longest wait of a timer that asks for every 4 ms.
TRAIN = """async (seed) => {
  const root = document.querySelector(".som-explorer");
  const input = root.querySelector("[data-name=seed]");
  const started = performance.now();
  let [last, longest] = [started, 0];
  input.value = seed;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  while (root.getAttribute("aria-busy") !== "false") {
    await new Promise((go) => setTimeout(go, 4));
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }
  if (!root.querySelector(".som-caption").textContent.includes("Step 5,000")) throw "not trained";
  return [(last - started) / 1000, longest];
}"""


def first_visit(browser: Browser, url: str) -> dict[str, float]:
    Counting.sizes.clear()
    with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
        page.goto(url)
        ready = page.wait_for_function(
            "!document.querySelector('.som-controls').hidden && performance.now()", timeout=120_000
        ).json_value()
        page.locator(".som-explorer[aria-busy=false]").wait_for()
        paced, stall = page.evaluate(TRAIN, 2)
        page.emulate_media(reduced_motion="reduce")
        unpaced, _ = page.evaluate(TRAIN, 3)
    return {
        "Ready, s (target 8)": ready / 1000,
        "Downloaded, uncompressed, MB (target 20)": sum(Counting.sizes) / 1e6,
        "10×10 map, 5,000 steps, animated, s (target 2)": paced,
        "The same with reduced motion, s": unpaced,
        "Longest pause of the page while training, ms": stall,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=ROOT / "_build/html")
    with serving(parser.parse_args().site, Counting) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        visits = [first_visit(browser, f"{address}/book/playground.html") for _ in range(VISITS)]
    print(f"| {VISITS} first visits | Median | Worst |\n|---|--:|--:|")
    for name in visits[0]:
        values = [visit[name] for visit in visits]
        print(f"| {name} | {median(values):.2f} | {max(values):.2f} |")
