"""The table of speed and memory targets, each at its usual size and at ten times that. Arguments choose the rows."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import luanti
import mesher
import server
from measure import KINDS, core_times, figures, print_header, print_row

FRAME = 1 / 60


@dataclass
class Row:
    """The ratio is a speed-up, or else a share of what the work is set beside."""

    work: str
    ours: str
    beside: str
    ratio: float
    target: float
    holds_otherwise: bool = True
    is_share: bool = False

    def show(self, ratio: float) -> str:
        return f"{ratio:.0%}" if self.is_share else f"{ratio:.{1 if ratio > 3 else 2}f}×"

    def verdict(self) -> tuple[str, str]:
        met = self.holds_otherwise and (self.ratio <= self.target if self.is_share else self.ratio >= self.target)
        return f"≤ {self.target:.0%}" if self.is_share else f"≥ {self.target:g}×", "yes" if met else "**no**"


def ms(seconds: float) -> str:
    return f"{seconds * 1e3:.{0 if seconds >= 0.1 else 1 if seconds >= 0.003 else 2}f} ms"


def ns(seconds: float) -> str:
    return f"{seconds * 1e9:.{0 if seconds >= 2e-8 else 1}f} ns"


def smooth_meshing(scale: int) -> Iterator[Row]:
    for name, volume in mesher.volumes():
        times = mesher.best_in_turns(volume, 5) if scale == 1 else mesher.compare(mesher.tenfold(volume), 3)
        ours = f"{ms(times.ours)}, {times.ours / times.floor:.0f}× the floor of {ms(times.floor)}"
        target = 10 if name == "planet" else 7
        yield Row(f"Smooth meshing, {name}", ours, f"Flying Edges {ms(times.vtk)}", times.vtk / times.ours, target)


def hex_meshing(scale: int) -> Iterator[Row]:
    found = figures("meshing", scale=scale)
    for name, part in (("with seams", ""), ("bodies alone", "body_")):
        prisms, smooth = (found[f"{kind}_{part}seconds"] / found[f"{kind}_{part}triangles"] for kind in KINDS)
        yield Row(f"Hex meshing, {name}", f"{ns(prisms)} a triangle", f"smooth {ns(smooth)}", smooth / prisms, 1)


def generation(scale: int) -> Iterator[Row]:
    slabs = [luanti.generate_slab(480 if scale == 1 else 1520) for _ in range(3 if scale == 1 else 1)]
    theirs = max(slab.nodes / slab.seconds for slab in slabs)
    for work, preset, target in (("generation", "earthlike", 12), ("geography", "continents", 5)):
        for kind in KINDS:
            found = figures(work, kind, scale)
            ours = found["cells"] / found["seconds"]
            name = f"Generating `{preset}`, {kind}"
            yield Row(name, f"{ours / 1e6:.0f} M cells/s", f"Luanti {theirs / 1e6:.1f} M", ours / theirs, target)


def noise(scale: int) -> Iterator[Row]:
    found = figures("noise", scale=scale)
    ours, plain = found["seconds"], found["reference_seconds"]
    yield Row("Gradient noise", f"{ns(ours)} a point", f"scalar {ns(plain)}", plain / ours, 5)


def grid(scale: int) -> Iterator[Row]:
    found = figures("grid", scale=scale)
    if "h3_cell_seconds" not in found:
        print("The grid is left out: H3 was not found, and `scripts/setup bench` needs micromamba.", file=sys.stderr)
        return
    for work, name, target in (("Position to cell", "cell", 3), ("A cell's neighbours", "neighbours", 10)):
        ours, theirs = found[f"{name}_seconds"], found[f"h3_{name}_seconds"]
        yield Row(work, ns(ours), f"H3 {ns(theirs)}", theirs / ours, target)


def flood(scale: int) -> Iterator[Row]:
    for kind in KINDS:
        found = figures("flood", kind, scale)
        ours, plain = found["seconds"], found["array_seconds"]
        yield Row(f"A flood fill, {kind}", f"{ns(ours)} a cell", f"an array {ns(plain)}", plain / ours, 0.25)


def threads(scale: int) -> Iterator[Row]:
    for kind in KINDS:
        found = figures("threads", kind, scale)
        one, two = found["one_seconds"], found["two_seconds"]
        yield Row(f"Two threads, {kind}", ms(two), f"one {ms(one)}", one / two, 1.7)


def frame_share(work: str, found: dict[str, float], target: float) -> Row:
    p99 = found["p99_seconds"]
    return Row(work, f"{ms(p99)}, median {ms(found['median_seconds'])}", "a frame", p99 / FRAME, target, is_share=True)


def strokes(scale: int) -> Iterator[Row]:
    for kind in KINDS:
        yield frame_share(f"A 3 m stroke, {kind}", figures("strokes", kind, scale), 0.05)


def craters(scale: int) -> Iterator[Row]:
    for kind in KINDS:
        found = figures("craters", kind, scale)
        row = frame_share(f"1,000 craters a second, {kind}", found, 0.25)
        early, late = found["early_wait_seconds"], found["late_wait_seconds"]
        row.ours += f"; {ms(found['p99_cpu_seconds'])} of CPU; meshes lag {ms(early)} at first, {ms(late)} at last"
        row.holds_otherwise = late < 1.5 * early + FRAME
        yield row


def bots(work: str, load: server.Load, target: float) -> Row:
    ours = f"{ms(load.p99_seconds)}, median {ms(load.median_seconds)}; {load.edits_per_second:.1f} edits/s"
    ours += f" and {load.kilobytes_per_second:.0f} kB/s each; {load.mismatched} mismatched"
    holds = load.mismatched == 0 and load.edits_per_second > 4.75
    return Row(work, ours, "a tick", load.p99_seconds / load.interval, target, holds, is_share=True)


def serving(scale: int) -> Iterator[Row]:
    for kind in KINDS:
        yield bots(f"256 bots, {kind}", server.measure(kind, 32, 8, 5_000 * scale), 0.5)
    for kind in KINDS if scale == 1 else ():
        yield bots(f"66 bots in two crowds, {kind}", server.measure(kind, 2, 33, 5_000), 0.5)


def memory(scale: int) -> Iterator[Row]:
    for kind in KINDS:
        found = figures("memory", kind, scale)
        each = (found["chunk_bytes"] + found["sample_bytes"]) / found["cells"]
        yield Row(f"Cell memory, {kind}", f"{each:.2f} B a cell", "1 B", each, 0.5, is_share=True)
        ours, plain = (found[name] / found["triangles"] for name in ("mesh_bytes", "plain_bytes"))
        yield Row(f"GPU memory, {kind}", f"{ours:.0f} B a triangle", f"{plain:.0f} B", ours / plain, 0.6, is_share=True)


GROUPS: dict[str, Callable[[int], Iterator[Row]]] = {
    "mesher": smooth_meshing,
    "prisms": hex_meshing,
    "generation": generation,
    "noise": noise,
    "grid": grid,
    "flood": flood,
    "threads": threads,
    "strokes": strokes,
    "craters": craters,
    "server": serving,
    "memory": memory,
}


def main() -> None:
    names = sys.argv[1:] or list(GROUPS)
    if unknown := [name for name in names if name not in GROUPS]:
        raise SystemExit(f"unknown benchmark '{unknown[0]}'; the head of scripts/bench lists them")
    print_header("Work", "Terrella", "Beside", "Ratio", "Target", "Met", "At 10× the size")
    spent_before, stolen_before = core_times()
    for name in names:
        rows = list(GROUPS[name](1))
        large = {row.work: row.show(row.ratio) for row in GROUPS[name](10)}
        for row in rows:
            print_row(row.work, row.ours, row.beside, row.show(row.ratio), *row.verdict(), large.get(row.work, ""))
    spent, stolen = core_times()
    print(f"\nThe host took {(stolen - stolen_before) / (spent - spent_before):.1%} of the cores' time meanwhile.")


if __name__ == "__main__":
    main()
