"""The size of stored edits, and how the time to make and to open them grows with their number."""

import math
import random
import sqlite3
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import KINDS, best_of, print_header, print_row, terrella

RADIUS = 3400


def ordinary_digging(count: int) -> Iterator[str]:
    """Trenches of 25 strokes, 1 to 3 m in radius and about 2 m apart, anywhere on the planet."""
    choose = random.Random(1)
    step = math.degrees(1.5 / RADIUS)
    for i in range(count):
        if i % 25 == 0:
            latitude, longitude = math.degrees(math.asin(choose.uniform(-0.99, 0.99))), choose.uniform(-179, 179)
        latitude += choose.uniform(0, 2) * step
        longitude += choose.uniform(-1, 1) * step
        yield f"dig --at {latitude:.5f},{longitude:.5f} --size {choose.uniform(1, 3):.2f}\n"


def bytes_per_chunk(world: Path) -> tuple[float, float]:
    """The mean size of an edited chunk's data, and the same with the far levels' data shared out among them."""
    database = sqlite3.connect(world)
    count, near = database.execute("SELECT count(*), sum(length(data)) FROM chunks WHERE level = 0").fetchone()
    (every,) = database.execute("SELECT sum(length(data)) FROM chunks").fetchone()
    database.close()
    return near / count, every / count


def main() -> None:
    print_header(
        "Terrain",
        "Edits",
        "Seconds",
        "Against the last",
        "Peak MiB",
        "Bytes a chunk",
        "With far levels",
        "File, MiB",
        "Opening, ms",
    )
    for kind in KINDS:
        last = 0.0
        for count in (10, 10_000, 100_000, 1_000_000):
            with tempfile.TemporaryDirectory() as folder:
                world, script = Path(folder, "world"), Path(folder, "script")
                # Line by line, since a child's peak memory is never less than its parent's.
                with script.open("w") as lines:
                    lines.writelines(ordinary_digging(count))
                terrella("new", world, "--terrain", kind, "--radius", RADIUS, "--seed", 7)
                run = terrella("edit", world, "--script", script)
                near, every = bytes_per_chunk(world)
                print_row(
                    kind,
                    f"{count:,}",
                    f"{run.seconds:.2f}",
                    f"{run.seconds / last:.1f}×" if last else "",
                    f"{run.mebibytes:.0f}",
                    f"{near:.0f}",
                    f"{every:.0f}",
                    f"{world.stat().st_size / 2**20:.1f}",
                    f"{best_of(20, 'info', world).seconds * 1e3:.1f}",
                )
                last = run.seconds if count > 10 else 0.0


if __name__ == "__main__":
    main()
