"""A game's entities: animated, chasing, and asleep."""

from measure import KINDS, figures, print_header, print_row

TICK = 1 / 60


def main() -> None:
    print_header("Work", "Median, ms", "99th percentile, ms", "Of a tick", "Target", "Notes")

    def row(work: str, found: dict[str, float], target: str, notes: str) -> None:
        median, slow = found["median_seconds"], found["p99_seconds"]
        print_row(work, f"{median * 1e3:.2f}", f"{slow * 1e3:.2f}", f"{slow / TICK:.0%}", target, notes)

    found = figures("creatures", "hex", 1)
    row("1,000 animated foxes", found, "≤ 12%", f"{found['empty_seconds'] * 1e3:.2f} ms with none")
    for work, kind in (("dwellers", "hex"), ("walkers", "hex"), ("walkers", "smooth")):
        found = figures(work, kind, 1)
        notes = f"slowest {found['worst_seconds'] * 1e3:.1f} ms; {found['near']:.0f} came within 14 m"
        row(f"200 {work} at a tower, {kind}", found, "≤ 25%", notes)

    print()
    print_header("Terrain", "Stored", "Awake", "Opening and joining, ms", "60 ticks and a save, ms", "File, MiB")
    for kind in KINDS:
        for scale in (1e-4, 1):
            found = figures("sleepers", kind, scale)
            times = (f"{found[name] * 1e3:.1f}" for name in ("opening_seconds", "second_seconds"))
            size = f"{found['file_bytes'] / 2**20:.1f}"
            print_row(kind, f"{found['stored']:,.0f}", f"{found['awake']:.0f}", *times, size)


if __name__ == "__main__":
    main()
