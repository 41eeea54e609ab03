"""Estimated against measured time and memory, the steadiness of progress, and the time of later questions.

Each run has a process of its own. A job is DATA:METHOD, where DATA is a name from the harness, NODESxFEATURESxEDGES for
a simulated network, or NODESxSAMPLES for data alone. After +, sequences, sets and a second network are added.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from threading import Event, Thread

import numpy as np
import psutil

import netinfer
from harness import KERNEL_METHODS, data_set, print_header, print_row, simulated, timed
from netinfer import Monitor, workflow
from netinfer.data import OtherNetwork, Sequences, Sets

JOBS = (
    "ecoli-example:auto",
    "huri:auto",
    "string:auto",
    "string:l3",
    "20000x500x300000:local-ridge",
    "20000x500:clr",
)


class Watched(Event):
    """A cancel flag that notes when it is read: the longest wait is the most that Cancel could take."""

    def __init__(self):
        super().__init__()
        self.reads = [time.perf_counter()]

    def is_set(self):
        self.reads.append(time.perf_counter())
        return super().is_set()


def with_other_data(problem):
    """They are random, so they cost what real data would and teach nothing."""
    random, ids = np.random.default_rng(0), problem.rows.ids
    letters = np.frombuffer(b"ACDEFGHIKLMNPQRSTVWY", np.uint8)
    sequences = tuple(
        random.choice(letters, length).tobytes().decode() for length in random.integers(100, 900, len(ids))
    )
    names = np.array(ids)
    sets = {f"set {number}": random.choice(names, size) for number, size in enumerate(random.integers(5, 100, 5000))}
    second = netinfer.Network.from_pairs(map(tuple, random.choice(names, (10 * len(ids), 2)).tolist()))
    data = [Sequences(ids=ids, sequences=sequences), Sets.from_members(sets), OtherNetwork.of(second)]
    return netinfer.load(problem.inputs.network, data=[*problem.inputs.data, *data])


def problem_of(name):
    if name.endswith("+"):
        return with_other_data(problem_of(name[:-1]))
    if not name[0].isdigit():
        return data_set(name)
    nodes, features, *edges = map(int, name.split("x"))
    problem = simulated(nodes, features, edges[0] if edges else nodes)
    return problem if edges else netinfer.load(data=list(problem.inputs.data))


def watched(run):
    """Seconds, peak growth of the process, and the longest times without progress and without a check of Cancel."""
    process, done, cancel = psutil.Process(), Event(), Watched()
    sizes, moves = [process.memory_info().rss], {0.0: time.perf_counter()}

    def sample():
        while not done.wait(0.02):
            sizes.append(process.memory_info().rss)

    sampler = Thread(target=sample)
    sampler.start()
    try:
        seconds, _ = timed(lambda: run(Monitor(lambda share, _: moves.setdefault(share, time.perf_counter()), cancel)))
    finally:
        done.set()
        sampler.join()
    gaps = (float(np.diff(sorted(times)).max()) for times in (moves.values(), cancel.reads))
    return seconds, max(sizes) - sizes[0], max(sizes), *gaps


def measure(job, task):
    name, key = job.split(":")
    workflow.warm_up()
    problem = problem_of(name)
    nodes = [problem.rows.ids[row] for row in np.random.default_rng(0).choice(problem.candidate_rows, 6, replace=False)]
    if task == "evaluate":
        expected = netinfer.estimate_evaluation(problem, key)
        found, later = watched(lambda monitor: netinfer.evaluate(problem, key, monitor=monitor)), ["", ""]
    else:
        asked = {"anywhere": {}, "query": {"query": nodes[:3]}, "all": {"top": None}}[task]
        expected = netinfer.estimate(problem, key, **asked)
        found = watched(lambda monitor: netinfer.predict(problem, key, monitor=monitor, **asked))
        again = {"query": nodes[3:]}, asked | {"completeness": 0.6, "top": 2000}
        later = [timed(lambda options=options: netinfer.predict(problem, key, **options))[0] for options in again]
    seconds, grown, peak, *gaps = found
    return job, expected.seconds, seconds, expected.peak_bytes / 1e9, grown / 1e9, peak / 1e9, *gaps, *later


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=JOBS)
    parser.add_argument("--task", choices=("anywhere", "query", "all", "evaluate"), default="anywhere")
    parser.add_argument("--kernels", nargs="+", type=int, metavar="NODES", help="every kernel method at these sizes")
    options = parser.parse_args()
    if options.kernels:
        options.jobs = [f"{nodes}x500x{15 * nodes}:{key}" for nodes in options.kernels for key in KERNEL_METHODS]
    print_header(
        "Job", "Estimated, s", "Measured, s", "Estimated, GB", "Measured, GB", "Whole process, GB",
        "Longest still progress, s", "Longest deaf to Cancel, s", "Second query, s", "Other top and completeness, s",
    )  # fmt: skip
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for job in options.jobs:
            print_row(*pool.submit(measure, job, options.task).result())


if __name__ == "__main__":
    main()
