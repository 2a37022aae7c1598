"""Liquids, the check for support, and rigid bodies."""

from measure import KINDS, figures, print_header, print_row

TICK = 1 / 60


def main() -> None:
    print_header("Work", "Median, ms", "99th percentile, ms", "Of a tick", "Notes")

    def row(work: str, found: dict[str, float], notes: str) -> None:
        median, slow = found["median_seconds"], found["p99_seconds"]
        print_row(work, f"{median * 1e3:.2f}", f"{slow * 1e3:.2f}", f"{slow / TICK:.0%}", notes)

    lakes = {}
    for kind in KINDS:
        for scale in (1, 10):
            found = lakes[kind] = figures("dam", kind, scale)
            notes = f"at most {found['most_bytes'] / 1e3:.0f} kB/s; level to {found['unevenness']:.2f} m"
            row(
                f"Dam of {found['cells']:,.0f} cells, {kind}", found, f"{notes} after {found['settling_seconds']:.0f} s"
            )
        found = figures("bodies", kind, 1)
        row(f"500 awake bodies, {kind}", found, f"slowest {found['worst_seconds'] * 1e3:.1f} ms")

    print()
    print_header(
        "Terrain",
        "A tick beside the larger lake, µs",
        "With none, µs",
        "A check, µs",
        "Beside a stroke",
        "Beside its brush and meshes alone",
    )
    for kind in KINDS:
        found = figures("support", kind, 1)
        bare, check = found["brush_seconds"] + found["mesh_seconds"], found["check_seconds"]
        stroke = figures("strokes", kind, 1)["median_seconds"]
        times = (lakes[kind]["resting_seconds"], lakes[kind]["dry_seconds"], check)
        shares = (f"{check / whole:.0%} of {whole * 1e6:.0f} µs" for whole in (stroke, bare))
        print_row(kind, *(f"{time * 1e6:.1f}" for time in times), *shares)


if __name__ == "__main__":
    main()
