"""Classes of 300 and 3,000: time, peak memory, and the class page in Chromium."""

import csv
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
import yaml
from measure import GRADER, ROOT, Row, at_most, timed, write_class
from playwright.sync_api import sync_playwright

SIZES = (300, 3000)
SCENARIOS = ("all_right", "all_wrong", "random")
MOST_MEGABYTES = 500
MOST_LOAD_MS, MOST_KEY_MS = 2000, 200
SAMPLE_SECONDS = 0.25

# A timer set in an animation frame fires once that frame has been laid out and painted.
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
LOAD_MS = f"async () => {{ await {PAINTED}; return performance.now(); }}"
SEARCH_MS = f"""async (text) => {{
    const box = document.getElementById("search"), began = performance.now();
    box.value = text;
    box.dispatchEvent(new Event("input"));
    await {PAINTED};
    return performance.now() - began;
}}"""


class PeakMemory:
    """The most that a process and all that it starts hold at once. Shared pages count in each."""

    def __init__(self) -> None:
        self.megabytes = 0.0

    def follow(self, pid: int) -> None:
        threading.Thread(target=self._sample, args=(psutil.Process(pid),), daemon=True).start()

    def _sample(self, root: psutil.Process) -> None:
        with suppress(psutil.NoSuchProcess):
            while root.is_running():
                held = 0
                for process in root, *root.children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        held += process.memory_info().rss
                self.megabytes = max(self.megabytes, held / 2**20)
                time.sleep(SAMPLE_SECONDS)


def write_short_spec(path: Path) -> Path:
    """math_practice with one run each of a few scenarios, and so no rule over many runs."""
    spec = yaml.safe_load((ROOT / "specs" / "math_practice.yaml").read_bytes())
    del spec["handout"]
    spec["scenarios"] = [
        {**one, "runs": 1} for one in spec["scenarios"] if one["name"] in SCENARIOS
    ]
    for rule in spec["rules"]:
        rule.pop("across", None)
    path.write_text(yaml.safe_dump(spec, sort_keys=False), encoding="utf-8")
    return path


def require_all_graded(out: Path, size: int) -> None:
    with open(out / "grades.csv", encoding="utf-8-sig", newline="") as file:
        graded = sum(bool(row["score"]) for row in csv.DictReader(file))
    if graded != size:
        sys.exit(f"Only {graded} of {size} submissions were graded.")


def time_page(path: Path, size: int) -> tuple[float, float]:
    """Milliseconds to load, and for the slowest key as one name is typed and then erased."""
    name = f"student{size - 1:05}"
    typing = [name[:length] for length in range(len(name) + 1)]
    loads, keys = [], []
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=chromium)
        for _ in range(3):
            page = browser.new_page(offline=True)
            page.goto(path.as_uri())
            loads.append(page.evaluate(LOAD_MS))
            times = [page.evaluate(SEARCH_MS, text) for text in typing[1:]]
            if page.locator("#table tbody tr:not([hidden])").count() != 1:
                sys.exit(f"A search for {name} did not find one student.")
            keys.append(max(times + [page.evaluate(SEARCH_MS, text) for text in typing[-2::-1]]))
            page.close()
    return median(loads), median(keys)


def rows(scratch: Path) -> Iterator[Row]:
    spec = write_short_spec(scratch / "math_practice.yaml")
    seconds_each = []
    for size in SIZES:
        source, out = write_class(scratch / f"class{size}", size), scratch / f"out{size}"
        memory = PeakMemory()
        timing = timed([*GRADER, "grade", source, "-a", spec, "--out", out], started=memory.follow)
        require_all_graded(out, size)
        seconds_each.append(timing.seconds / size)
        yield Row(
            f"A class of {size:,}, {len(SCENARIOS)} dialogues each: time, peak memory",
            f"{timing.seconds:.1f} s, {memory.megabytes:.0f} MB",
            f"under {MOST_MEGABYTES} MB",
            memory.megabytes < MOST_MEGABYTES,
        )
        load, key = time_page(out / "index.html", size)
        yield Row(
            f"The class page of {size:,}: load, slowest key of a search",
            f"{load:.0f} ms, {key:.0f} ms",
            f"under {MOST_LOAD_MS:,} and {MOST_KEY_MS} ms",
            load < MOST_LOAD_MS and key < MOST_KEY_MS,
        )
    what = f"Time for a submission: among {SIZES[1]:,} ÷ among {SIZES[0]:,}"
    yield at_most(what, seconds_each[1] / seconds_each[0], 1.2)
