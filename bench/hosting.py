"""A server's ticks under puppets, on one core and on two; the cost of entities that do not change; and corrections."""

from measure import KINDS, figures, print_header, print_row

TICK = 1 / 60
# A server holds 4,000 at most.
LOADS = {
    ("puppets", 1): "256 in groups of 8, 5 edits/s",
    ("puppets", 10): "2,560 of those",
    ("thousand", 1): "1,000 in groups of 8, 2 edits/s",
    ("crowd", 1): "200 in one crowd, 2 edits/s",
    ("crowd", 10): "2,000 of those",
}


def print_loads() -> None:
    print_header("Players", "Terrain", "Median, ms", "99th percentile, ms", "Of a tick", "Edits/s each", "kB/s each")
    for (work, scale), name in LOADS.items():
        for kind in KINDS if scale == 1 else KINDS[:1]:
            found = figures(work, kind, scale)
            median, p99 = found["median_seconds"], found["p99_seconds"]
            rates = f"{found['edits_per_second']:.1f}", f"{found['bytes_per_second'] / 1000:.0f}"
            print_row(name, kind, f"{median * 1e3:.1f}", f"{p99 * 1e3:.1f}", f"{p99 / TICK:.0%}", *rates)


def print_pair(work: str, first: float, second: float) -> None:
    print_row(work, f"{first * 1e3:.2f}", f"{second * 1e3:.2f}", f"{first / second:.2f}×")


def print_pairs() -> None:
    print_header("Median ticks", "First, ms", "Second, ms", "Ratio")
    for kind in KINDS:
        found = figures("tick-threads", kind)
        print_pair(f"512 players on one core and on two, {kind}", found["one_seconds"], found["two_seconds"])
    for scale in (1, 10):
        found = figures("replication", scale=scale)
        print_pair(f"{10_000 * scale:,} entities, and the 100 that change", found["many_seconds"], found["few_seconds"])


def print_corrections() -> None:
    print_header("Bots on a bad link", "Terrain", "Edits", "Corrections", "Of ten times as many bots")
    for work, name in (("lag-apart", "Eight, apart"), ("lag-together", "Eight, together")):
        for kind in KINDS:
            found, many = figures(work, kind), figures(work, kind, 10)
            print_row(name, kind, f"{found['edits']:.0f}", f"{found['corrections']:.0f}", f"{many['corrections']:.0f}")


if __name__ == "__main__":
    print_loads()
    print()
    print_pairs()
    print()
    print_corrections()
