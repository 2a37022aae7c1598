"""Frame times, on whatever Vulkan device there is."""

import tempfile

from measure import KINDS, figures, print_header, print_row, terrella

QUALITIES = ("low", "medium", "high")
VIEWS = {
    "Meadow": "--view ground",
    "Horizon": "--at -42.746,93.8975,40 --heading 275 --pitch -2 --time 8",
    "Ground of an Earth": "--radius 6371000 --view ground",
    "Orbit": "--at 14,-20 --time 10.5",
}


def print_views(picture: str) -> None:
    print_header("View", "Terrain", *(f"{quality.title()}, ms" for quality in QUALITIES), "Medium's longest passes, ms")
    for name, view in VIEWS.items():
        for kind in KINDS:
            words = ["render", "--seed", 7, "--terrain", kind, *view.split(), "--frames", 7, "-o", picture]
            reports = [terrella(*words, "--quality", quality).report for quality in QUALITIES]
            longest = sorted(reports[1]["pass_ms"].items(), key=lambda item: -float(item[1]))[:3]
            passes = ", ".join(f"{name} {time:.3g}" for name, time in longest)
            print_row(name, kind, *(f"{report['frame_ms']:.4g}" for report in reports), passes)


def print_motion() -> None:
    titles = (f"{quality.title()}: mean and 99th percentile, ms" for quality in QUALITIES)
    print_header("Terrain", *titles, "One lamp and a thousand, ms")
    for kind in KINDS:
        found = figures("drawing", kind) | figures("lamps", kind)
        cells = [
            f"{found[f'{quality}_seconds'] * 1e3:.4g}, {found[f'{quality}_p99_seconds'] * 1e3:.4g}"
            f" ({found[f'{quality}_triangles'] / 1e6:.1f} M)"
            for quality in QUALITIES
        ]
        print_row(kind, *cells, f"{found['1_seconds'] * 1e3:.3g}, {found['1000_seconds'] * 1e3:.3g}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print_views(f"{folder}/picture.png")
    print()
    print_motion()
