"""Today's programs beside those of another commit, in turns. Arguments choose the rows."""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import server
from measure import KINDS, figures, print_header, print_row, terrella
from saves import ordinary_digging
from starting import seconds_to_play

Results = dict[str, float]


def loading(title: str, size: str) -> Callable[[str, Path], Results]:
    def load(kind: str, folder: Path) -> Results:
        view = ["--terrain", kind, "--radius", 6_371_000, "--seed", 7, "--view", "ground", "--size", size]
        return {title: terrella("render", *view, "-o", folder / "x.png").report["load_seconds"]}

    return load


def landing(kind: str, _: Path) -> Results:
    found = figures("flight", kind)
    return {
        "Full detail after landing, s": found["catching_up_seconds"],
        "Memory then, MiB": found["first_bytes"] / 2**20,
    }


def scripting(kind: str, folder: Path) -> Results:
    (folder / "script").write_text("".join(ordinary_digging(100_000)))
    terrella("new", folder / "world", "--terrain", kind, "--seed", 7)
    run = terrella("edit", folder / "world", "--script", folder / "script")
    return {"A script of 100,000 strokes, s": run.seconds, "Its peak memory, MiB": run.mebibytes}


def serving(kind: str, _: Path) -> Results:
    load = server.measure(kind, 32, 8, 5000)
    return {
        "A tick with 256 bots, median, ms": load.median_seconds * 1e3,
        "Its 99th percentile, ms": load.p99_seconds * 1e3,
    }


# Each is run so many times, and its least figures are kept.
WORKS: dict[str, tuple[int, Callable[[str, Path], Results]]] = {
    "prisms": (1, lambda kind, _: {"Meshing, ms": figures("meshing")[f"{kind}_seconds"] * 1e3}),
    "generation": (2, lambda kind, _: {"Generating, s": figures("generation", kind)["seconds"]}),
    "views": (3, loading("Loading a ground view of an Earth, s", "1280x720")),
    "wide": (1, loading("The widest view, with five times the meshes, s", "160x2280")),
    "starting": (5, lambda kind, _: {"From starting to playing on an Earth, s": seconds_to_play(kind)}),
    "flight": (1, landing),
    "saves": (1, scripting),
    "strokes": (
        2,
        lambda kind, _: {"A 3 m stroke, 99th percentile, ms": figures("strokes", kind)["p99_seconds"] * 1e3},
    ),
    "server": (1, serving),
}


def results_with(program: str, work: Callable[[str, Path], Results], kind: str) -> Results:
    os.environ["TERRELLA"] = program
    with tempfile.TemporaryDirectory() as folder:
        return work(kind, Path(folder))


def main() -> None:
    programs = os.environ["TERRELLA"], sys.argv[1]
    names = sys.argv[2:] or list(WORKS)
    if unknown := [name for name in names if name not in WORKS]:
        raise SystemExit(f"unknown benchmark '{unknown[0]}'; use {', '.join(WORKS)}")
    print_header("Work", "Terrain", "Today", "That commit", "Better by")
    for runs, work in (WORKS[name] for name in names):
        for kind in KINDS:
            pairs = [[results_with(program, work, kind) for program in programs] for _ in range(runs)]
            for title in pairs[0][0]:
                ours, theirs = (min(pair[which][title] for pair in pairs) for which in (0, 1))
                print_row(title, kind, f"{ours:.3g}", f"{theirs:.3g}", f"{theirs / ours:.2f}×")


if __name__ == "__main__":
    main()
