"""Compare the site's response times with the commands that do the same."""

import html
import re
import statistics
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import httpx2
import psutil
from measure import PROGRAM, measure_polysemy, print_header, print_row
from workloads import SMALL, prepare_workload

from polysemy import connect

WORD_COUNT = 200
REJECT_COUNT = 5
IDLE_CPU_PERCENT = 2
DESIGN = {
    "group": "p_known_homonym",
    "on": ["Lg10WF", "length", "old20"],
    "n": 64,
    "limit-0": "SUBTLWF",
    "min-0": 1,
    "max-0": 100,
}


@contextmanager
def start_server():
    """Yield a client of a new server, once that has loaded the words, and the server's process."""
    command = [PROGRAM, "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=SMALL.directory
    ) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            process = psutil.Process(server.pid)
            while process.cpu_percent(interval=1) > IDLE_CPU_PERCENT:
                pass
            with httpx2.Client(base_url=url, timeout=None, trust_env=False) as client:
                yield client, process
        finally:
            server.terminate()


def measure_request(client, url):
    """Return the seconds until `url` is no progress page, and its final text."""
    start = time.perf_counter()
    while (response := client.get(url)).status_code == httpx2.codes.ACCEPTED:
        pass
    return time.perf_counter() - start, response.raise_for_status().text


def measure_median(client, urls):
    return statistics.median(measure_request(client, url)[0] for url in urls)


def print_ratio(job, seconds, baseline, baseline_seconds):
    cells = f"{1000 * seconds:,.1f} ms", baseline, f"{1000 * baseline_seconds:,.0f} ms"
    print_row(job, *cells, f"{seconds / baseline_seconds:.3f}")


def benchmark_site(options):
    """Request each URL once, so that no result comes from a cache of responses."""
    prepare_workload(SMALL)
    with connect(SMALL.directory / "polysemy.duckdb") as connection:
        query = "select lemma from lemma_usage where n_tagged_all_pos > 50 order by hash(lemma)"
        lemmas = [lemma for (lemma,) in connection.sql(query).limit(WORD_COUNT).fetchall()]
    command = measure_polysemy("word", "bank", runs=7, cwd=SMALL.directory).seconds
    print_header("Request", "Time", "Baseline", "Its time", "Ratio")
    with start_server() as (client, process):
        for job, urls in {
            "A word's page": [f"/word/{lemma}" for lemma in lemmas],
            "The page of a word with 50 senses or more": [
                f"/word/{lemma}" for lemma in ("break", "cut", "run", "play", "make")
            ],
            "The page of an inflected form": [
                f"/word/{form}" for form in ("mice", "went", "cranes", "happiest", "sealing")
            ],
            "A suggestion": [f"/suggest?q={word[: 1 + i % 4]}" for i, word in enumerate(lemmas)],
        }.items():
            print_ratio(job, measure_median(client, urls), "`word bank`", command)
        megabytes = process.memory_info().rss / 2**20
        if options.subtlex:
            benchmark_rejects(client, Path(options.subtlex))
    print(f"\nThe server takes {megabytes:,.0f} MB before any upload.")


def benchmark_rejects(client, subtlex):
    """Measure the first design of docs/stimuli.md twice: the repeat has warm caches."""
    upload = client.post("/stimuli", files={"file": (subtlex.name, subtlex.read_bytes())})
    design_url = httpx2.URL(upload.headers["location"])
    measure_request(client, design_url)
    for baseline, seed in (("the first match", 0), ("a repeated match", 1)):
        url = design_url.copy_with(path="/stimuli/picks").copy_merge_params(DESIGN | {"seed": seed})
        match_seconds, page = measure_request(client, url)
        reject_seconds = []
        for index in range(REJECT_COUNT):
            query = html.unescape(re.findall(r'href="(\?[^"]*)#set-', page)[index])
            seconds, page = measure_request(client, f"/stimuli/picks{query}")
            reject_seconds.append(seconds)
        print_ratio("A reject", statistics.median(reject_seconds), baseline, match_seconds)
