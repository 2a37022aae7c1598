"""A ground view of an Earth-sized planet beside the same view at a radius of 6 km, at default quality and size."""

import itertools
import tempfile

from measure import KINDS, best_of, print_header, print_row, terrella

PRESETS = ("earthlike", "continents")
# The spawn faces mountains.
VIEWS: dict[str, list[object]] = {"spawn": [], "10, 0": ["--at", "10,0"], "45, 0": ["--at", "45,0", "--heading", 90]}


def main() -> None:
    print_header("Terrain", "Place", "Triangles on Earth", "Seconds", "Against 6 km", "MiB", "Against 6 km")
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            for name, place in VIEWS.items():
                view = ["render", "--terrain", kind, "--seed", 7, "--view", "ground", *place, "-o", f"{folder}/x.png"]
                small, earth = (best_of(2, *view, "--radius", radius) for radius in (6_000, 6_371_000))
                print_row(
                    kind,
                    name,
                    f"{earth.report['triangles']:,}",
                    f"{earth.seconds:.1f}",
                    f"{earth.seconds / small.seconds:.1f}×",
                    f"{earth.mebibytes:.0f}",
                    f"{earth.mebibytes / small.mebibytes:.1f}×",
                )


def compare_presets() -> None:
    print_header(
        "Terrain", "Radius, m", "Loading `earthlike`, s", "`continents`, s", "Ratio", "Opening takes longer by, s"
    )
    with tempfile.TemporaryDirectory() as folder:
        for kind, radius in itertools.product(KINDS, (3_400, 6_371_000)):
            planets = [["--terrain", kind, "--radius", radius, "--seed", 7, "--preset", name] for name in PRESETS]
            view = ["--view", "ground", "-o", f"{folder}/x.png"]
            loads = [
                [terrella("render", *planet, *view).report["load_seconds"] for planet in planets] for _ in range(3)
            ]
            old, new = (min(float(load[which]) for load in loads) for which in (0, 1))
            old_open, new_open = (best_of(3, "probe", *planet, "--at", "0,0").seconds for planet in planets)
            print_row(
                kind, f"{radius:,}", f"{old:.2f}", f"{new:.2f}", f"{new / old:.2f}×", f"{new_open - old_open:.2f}"
            )


if __name__ == "__main__":
    main()
    print()
    compare_presets()
