"""Timing, peak memory, and the table of ratios that a benchmark prints."""

import gc
import subprocess
import sys
from reprlib import repr as brief
from statistics import geometric_mean
from time import perf_counter
from typing import Any, NamedTuple

NOT_RUN = "not run"

# A child's peak memory starts at that of whoever forked it, so a bare interpreter does that.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


class Run(NamedTuple):
    """How long a job took and what it gave. One that was cut off has its time-out and no answer."""

    seconds: float
    answer: Any = None
    finished: bool = True


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def timed(job):
    start = perf_counter()
    answer = job()
    return Run(perf_counter() - start, answer)


def best_of(job, repeats=3, warm_up=True):
    """The fastest of some calls of `job()`, after an untimed one that compiles and fills caches."""
    if warm_up:
        job()
    seconds = []
    for _ in range(repeats):
        run = None  # Two large answers are never held at once, nor is freeing one timed.
        gc.collect()
        run = timed(job)
        seconds.append(run.seconds)
    return run._replace(seconds=min(seconds))


def run_child(command):
    """The wall time and peak resident memory of a command; its standard output is discarded."""
    launcher = [sys.executable, "-I", "-S", "-c", _LAUNCHER, *map(str, command)]
    done = subprocess.run(launcher, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} exited with {done.returncode}:\n{done.stderr}")
    seconds, peak = map(float, done.stdout.split())
    return Usage(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{1 + (seconds < 0.01)}f} ms"


class Comparison:
    """A table of our times beside a peer's, printed a row at a time as the work is done."""

    def __init__(self, title, peer="peer"):
        self.ratios = []
        self.missed = []
        print(f"\n{title}")
        self._print("work", "answers", "ours", peer, "ratio", "target")

    def add(self, work, ours, peer, target=None, answers=None, compare=True):
        """Print a row from two `Run`s and give the ratio, or None if the peer was not run.

        Unequal answers raise, unless `compare` is off, as for two different heuristics.
        `answers` is what to show for them, by default their number.
        """
        if answers is None:
            answers = len(ours.answer) if hasattr(ours.answer, "__len__") else ours.answer
        shown = f"{answers:,}" if isinstance(answers, int) else str(answers)
        if peer == NOT_RUN:
            self._print(work, shown, duration(ours.seconds), NOT_RUN, "", "")
            return None
        if compare and peer.finished and ours.answer != peer.answer:
            raise AssertionError(
                f"{work}: THE ANSWERS DIFFER: ours {brief(ours.answer)}, peer {brief(peer.answer)}"
            )
        ratio, over = peer.seconds / ours.seconds, "" if peer.finished else ">"
        self.ratios.append(ratio)
        times = duration(ours.seconds), over + duration(peer.seconds)
        self._print(work, shown, *times, f"{over}{ratio:,.1f}x", self._judge(work, ratio, target))
        return ratio

    def mean(self, target=None):
        """Print and give the geometric mean of the ratios so far; None if there are none."""
        if not self.ratios:
            return None
        work, ratio = "geometric mean", geometric_mean(self.ratios)
        self._print(work, "", "", "", f"{ratio:,.1f}x", self._judge(work, ratio, target))
        return ratio

    def _judge(self, work, ratio, target):
        if target is None:
            return ""
        if ratio < target:
            self.missed.append(work)
        return f"{target:g}x {'met' if ratio >= target else 'MISSED'}"

    @staticmethod
    def _print(work, *cells):
        line = f"{work:<36}" + "".join(f" {cell:>11}" for cell in cells)
        print(line.rstrip(), flush=True)
