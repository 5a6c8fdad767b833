"""How soon an edit shows on the page, for a table of 100,000 rows. Needs Chromium and Playwright.

    python research/benchmarks/server.py [--rows N] [--edits N]

An edit is timed inside the browser, from its key event to the end of the frame that draws the changed rows.
"""

import argparse
import csv
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from rowtell.web.app import EXAMPLES

TARGET_MS = 200
WATCH = """word => {
    const grid = document.querySelector("#grid");
    window.shown = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("The edit never showed.")), 30000);
        let pressed;
        addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true });
        const observer = new MutationObserver(() => {
            if (![...grid.querySelectorAll("td.text")].every((cell) => cell.textContent.includes(word))) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
        });
        observer.observe(grid, { childList: true, characterData: true, subtree: true });
    });
}"""


def write_table(path: Path, rows: int) -> None:
    header, *bikes = csv.reader((EXAMPLES / "bikes.csv").read_text("utf-8").splitlines())
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        for row in range(rows):
            name, category, _, *rest = bikes[row % len(bikes)]
            writer.writerow([f"{name} {row + 1}", category, f"£{400 + row * 37 % 2000}", *rest])


def edit_times(page: Page, word: str, edits: int) -> list[float]:
    page.locator("td[data-name=Price]").first.click()
    page.locator(".field:focus").wait_for()
    page.keyboard.type(f" {word}")
    page.locator("td.text").last.get_by_text(word).wait_for()
    times = []
    for letter in ("xyz" * edits)[:edits]:
        word += letter
        page.evaluate(WATCH, word)
        page.keyboard.press(letter)
        times.append(page.evaluate("window.shown"))
    return times


def measure(page: Page, table: Path, rows: int, edits: int) -> float:
    started = time.perf_counter()
    page.locator("#file").set_input_files(table)
    page.locator("td.text").first.wait_for(timeout=300_000)
    print(f"Opening {rows:,} rows: {time.perf_counter() - started:.1f} s")
    slowest = 0.0
    for place, first in (("first", 1), ("last", rows - 24)):
        page.get_by_label("First row shown").fill(str(first))
        page.keyboard.press("Enter")
        page.locator(f'tr[data-row="{first}"]').wait_for()
        times = edit_times(page, place, edits)
        print(
            f"{edits} edits on the {place} page: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
        )
        slowest = max(slowest, *times)
    return slowest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--edits", type=int, default=25)
    options = parser.parse_args()
    command = [sys.executable, "-m", "rowtell", "serve", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            address = re.search(r"http\S+", server.stdout.readline()) or sys.exit("The server did not start.")
            write_table(table := Path(folder) / "bikes.csv", options.rows)
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1400, "height": 900})
                page.goto(address[0])
                page.locator("#choose").wait_for()
                slowest = measure(page, table, options.rows, options.edits)
        finally:
            server.terminate()
    if slowest >= TARGET_MS:
        sys.exit(f"An edit took {slowest:.0f} ms, and the target is under {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
