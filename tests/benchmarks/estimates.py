"""How near the estimates come in a second on one thread, and how often their intervals hold."""

from statistics import fmean

import rslogic as rs
from tests.benchmarks import formulas
from tests.benchmarks.counting import HEAVY
from tests.benchmarks.harness import timed
from tests.public import read_public

SEEDS = range(20)


def judge(name, estimate, truth):
    runs = [timed(lambda seed=seed: estimate(seed=seed, timeout=1, jobs=1)) for seed in SEEDS]
    found = [run.answer for run in runs]
    errors = [abs(each.count / truth.count - 1) for each in found]
    shares = [
        low <= truth.by_attribute[attribute] / truth.count <= high
        for each in found
        for attribute, (low, high) in each.share_intervals.items()
    ]
    held = fmean(each.interval[0] <= truth.count <= each.interval[1] for each in found)
    print(
        f"{name:<20}{truth.count:>10.3g}{fmean(run.seconds for run in runs):>9.2f}"
        f"{fmean(errors):>12.2%}{max(errors):>9.2%}{held:>12.0%}{fmean(shares):>13.0%}",
        flush=True,
    )


def main():
    print(f"{'':<20}{'count':>10}  seconds  mean error    worst  count held  shares held")
    ring = rs.Cnf.from_clauses(formulas.cycle(200))
    rs.estimate_implicants(ring, precision=0.5)
    for name in HEAVY:
        table = read_public(name)
        judge(name, lambda t=table, **how: rs.estimate_reducts(t, **how), rs.count_reducts(table))
    judge(
        "cycle(200)", lambda **how: rs.estimate_implicants(ring, **how), rs.count_implicants(ring)
    )
    arrhythmia = read_public("arrhythmia.arff")
    for seconds in 1, 20:
        found = rs.estimate_reducts(arrhythmia, timeout=seconds)
        print(f"arrhythmia, {seconds} s on all threads: {found.count}, within {found.interval}")


if __name__ == "__main__":
    main()
