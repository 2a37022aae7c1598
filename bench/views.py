"""A ground view of an Earth-sized planet beside the same view at a radius of 6 km, at default quality and size."""

import tempfile

from measure import KINDS, best_of, print_header, print_row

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


if __name__ == "__main__":
    main()
