"""Round trips between orbit and the ground of an Earth, in real time."""

from measure import KINDS, figures, print_header, print_row

TRIPS = 3
BUDGET = 0.004


def main() -> None:
    print_header(
        "Terrain",
        "Streaming and uploads: median, ms",
        "99th percentile, ms",
        "Of the budget",
        "With the simulation, ms",
        "Full detail after landing, s",
        "With ten times the chunks, s",
        "MiB at the first and last landing",
    )
    for kind in KINDS:
        found = figures("flight", kind, TRIPS)
        print_row(
            kind,
            f"{found['median_seconds'] * 1e3:.2f}",
            f"{found['p99_seconds'] * 1e3:.2f}",
            f"{found['p99_seconds'] / BUDGET:.2f}×",
            f"{found['whole_p99_seconds'] * 1e3:.2f}",
            f"{found['catching_up_seconds']:.1f}",
            f"{figures('landing', kind, 10)['catching_up_seconds']:.1f}",
            f"{found['first_bytes'] / 2**20:.0f}, {found['last_bytes'] / 2**20:.0f}",
        )


if __name__ == "__main__":
    main()
