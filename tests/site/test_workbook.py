"""The workbook and the Python under it. Python is slow to start, so few tests start it."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tools.chapters import cells_of, exercises_of, first_python_block, read_notebook
from tools.workbook import address_of
from tools.workbook.notebooks import IMPORTS, cell_id, workbook_chapters

START_MS = 120_000
FIRST = workbook_chapters()[0]
RUN_CELLS = """async (cells) => {
  const { loadPyodide } = await import(new URL("../python/pyodide.mjs", location));
  const pyodide = await loadPyodide();
  await pyodide.loadPackage("som-course");
  const brought = Object.keys(pyodide.loadedPackages).sort();
  await pyodide.loadPackage("anywidget");
  const outputs = cells.map((code) => {
    const printed = [];
    pyodide.setStdout({ batched: (line) => printed.push(line) });
    const value = pyodide.runPython(code, { globals: pyodide.toPy({}) });
    return printed.join("\\n") + (value ?? "");
  });
  return { brought, outputs };
}"""
SAVED = "!jupyterapp.shell.currentWidget.context.model.dirty"

pytestmark = pytest.mark.usefixtures("chromium")  # without node_modules there is no workbook


def coding_exercises(chapter):
    return [e for e in exercises_of(read_notebook(chapter)) if e.kind == "code"]


def solved(exercise):
    return IMPORTS + first_python_block(exercise.solution) + exercise.attempt.splitlines()[-1]


def run(page, cell, code):
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)
    page.keyboard.press("Shift+Enter")
    return cell.locator(".jp-OutputArea")


@pytest.mark.parametrize("chapter", workbook_chapters(), ids=lambda path: path.stem)
def test_each_coding_exercise_links_to_its_cell(site, chapter):
    page = BeautifulSoup((site / f"notebooks/{chapter.stem}.html").read_bytes(), "html.parser")
    links = page.select(".exercise .workbook-link a")
    for exercise, link in zip(coding_exercises(chapter), links, strict=True):
        place = parse_qs(urlsplit(link["href"]).query)
        workbook = read_notebook(site / "workbook/files" / place["path"][0])
        (statement,) = (cell for cell in workbook.cells if cell.id == place["cell"][0])
        assert statement.source.startswith(f"### Exercise {exercise.name} ")
        assert link.find_parent("section").h3.text.startswith(f"Exercise {exercise.name} ")


def test_the_site_has_one_python_and_no_source_maps(site):
    assert list(site.rglob("pyodide.asm.wasm")) == [site / "python/pyodide.asm.wasm"]
    assert list(site.rglob("*.map")) == []
    assert not (site / "workbook/lab").exists()


def test_a_chapter_loads_no_python_and_prints_no_link(visit):
    page = visit(f"notebooks/{FIRST.stem}.html").page
    loaded = page.evaluate("performance.getEntriesByType('resource').map((file) => file.name)")
    assert loaded and not [url for url in loaded if re.search("/(python|workbook)/", url)]
    expect(page.locator(".workbook-link").first).to_be_visible()
    page.emulate_media(media="print")
    expect(page.locator(".workbook-link").first).to_be_hidden()


def test_every_cell_runs_alone_in_the_browsers_python(visit, site):
    expected = {}
    for chapter in workbook_chapters():
        workbook = read_notebook(site / "workbook/files" / chapter.name)
        cells = {cell.id: cell.source for cell in cells_of(workbook, "code")}
        for exercise in coding_exercises(chapter):
            stub = cells.pop(f"{cell_id(exercise.name)}-attempt")
            expected[stub] = f"Exercise {exercise.name}: not yet."
            expected[solved(exercise)] = f"Exercise {exercise.name}: right."
        assert len(cells) == json.dumps(read_notebook(chapter)).count("<explorer: ") > 0
        expected |= dict.fromkeys(cells.values(), "<explorer: ")
    opened = visit("book/setup.html")
    result = opened.page.evaluate(RUN_CELLS, list(expected))
    assert result["brought"] == ["numpy", "som-course"]
    for output, start in zip(result["outputs"], expected.values(), strict=True):
        assert output.startswith(start)
    assert opened.problems == []


def test_a_reader_fails_then_passes_explores_and_comes_back(visit):
    opened = visit(f"notebooks/{FIRST.stem}.html")
    page = opened.page
    page.set_default_timeout(START_MS)
    page.get_by_role("link", name="Solve exercise 1.4").click()
    status = page.locator("#workbook-bar [role=status]")
    expect(status).to_contain_text("Loading Python")
    expect(status).to_contain_text("Python is ready", timeout=START_MS)
    cell = page.locator(".jp-CodeCell", has_text="def one_step")
    expect(cell).to_be_in_viewport(ratio=1)

    wrong = (
        f"{IMPORTS}def one_step(x, w, alpha): return w + alpha * (x - w)\ncheck('1.4', one_step)"
    )
    expect(run(page, cell, wrong)).to_contain_text("1.4: wrong. ", timeout=START_MS)
    (exercise,) = (e for e in coding_exercises(FIRST) if e.name == "1.4")
    expect(run(page, cell, solved(exercise))).to_contain_text("1.4: right.", timeout=START_MS)

    shown = page.locator(".jp-CodeCell", has_text="import by_hand")
    shown.locator(".cm-content").click()
    page.keyboard.press("Shift+Enter")
    explorer = shown.locator(".som-explorer[aria-busy=false]")
    explorer.locator("input[type=number]").fill("0.37")  # not a stop: only Python can answer
    page.keyboard.press("Enter")
    expect(explorer.locator(".som-stage")).to_contain_text("α = 0.37", timeout=START_MS)

    page.wait_for_function(SAVED)  # by itself: the reader never presses Save
    assert opened.problems == []
    page.reload()
    expect(cell).to_contain_text("new[winner] +=", timeout=START_MS)
    expect(cell).to_contain_text("1.4: right.")
    expect(shown.locator(".jp-OutputArea-output")).to_have_count(0)
    expect(page.get_by_role("link", name="Chapter 1")).to_be_visible()


def test_the_setup_page_leads_to_a_chapters_workbook(visit):
    opened = visit("book/setup.html", phone=True)
    opened.page.locator("article").get_by_role("link", name="workbook", exact=True).click()
    opened.page.get_by_text("03-neighbors.ipynb").click(timeout=START_MS)
    with opened.page.context.expect_page() as tab:
        opened.page.get_by_role("button", name="Open", exact=True).click()
    expect(tab.value.get_by_role("heading", name="Workbook 3")).to_be_visible(timeout=45_000)
    # Jupyter's file list logs this error whenever it opens a notebook.
    assert [problem for problem in opened.problems if "updateRenderOption" not in problem] == []


def test_the_page_says_when_python_fails(visit, site_url):
    page = visit("book/setup.html", phone=True).page
    page.context.route("**/numpy-*.whl", lambda route: route.abort())
    page.goto(site_url + address_of(FIRST))
    expect(page.locator("#workbook-bar")).to_contain_text("could not load", timeout=START_MS)


def test_the_page_says_when_python_never_comes(visit, site_url):
    page = visit("book/setup.html").page
    page.context.route("**/pyodide.asm.wasm", lambda route: route.abort())
    page.clock.install()
    with page.context.expect_event("requestfailed", timeout=START_MS):
        page.goto(site_url + address_of(FIRST))
    page.clock.fast_forward("01:01")
    expect(page.locator("#workbook-bar")).to_contain_text("has not loaded yet")
