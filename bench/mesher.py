"""The smooth mesher beside VTK's Flying Edges: the same volumes, with normals, on one thread each."""

import ctypes
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from measure import print_header, print_row, terrella
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

SIZE = 256
LEVEL = 127.5
REPEATS = 15


def smooth_noise(wavelength: float, seed: int) -> Any:
    """White noise with its short waves filtered out, at a standard deviation of 1."""
    white = np.random.default_rng(seed).standard_normal((SIZE,) * 3)
    waves = np.fft.fftfreq(SIZE, 1.0)
    z, y, x = np.meshgrid(waves, waves, np.abs(waves[: SIZE // 2 + 1]), indexing="ij", sparse=True)
    field = np.fft.irfftn(np.fft.rfftn(white) * np.exp(-(x * x + y * y + z * z) * wavelength**2))
    return field / field.std()


def as_density(cells_deep: Any) -> Any:
    return np.clip(128 + 32 * cells_deep, 0, 255).astype(np.uint8)


def volumes() -> Iterator[tuple[str, Any]]:
    z, y, x = np.ogrid[:SIZE, :SIZE, :SIZE]
    radius = np.sqrt((x - 127.5) ** 2 + (y - 127.5) ** 2 + (z - 127.5) ** 2)
    yield "Planet, 256³", as_density(105 + 4 * smooth_noise(50, 1) + 0.6 * smooth_noise(10, 2) - radius)
    yield "Caves, 256³", as_density(3 * smooth_noise(22, 3))
    scan = Path(os.environ.get("TERRELLA_TEST_DATA", "")) / "volumes" / "ct-head_175x248x58.raw"
    if scan.is_file():
        yield "CT scan", np.fromfile(scan, np.uint8).reshape(58, 248, 175)


def time_vtk(volume: Any) -> tuple[float, int]:
    """The best time of one warm filter, and its triangles. Like ours, the volume has zeros around it."""
    padded = np.pad(volume, 1)
    image = vtkImageData()
    image.SetDimensions(*padded.shape[::-1])
    image.GetPointData().SetScalars(numpy_to_vtk(padded.ravel()))
    mesher = vtkFlyingEdges3D()
    mesher.SetInputData(image)
    mesher.SetValue(0, LEVEL)
    mesher.ComputeNormalsOn()
    mesher.ComputeScalarsOff()
    mesher.ComputeGradientsOff()
    times = []
    for _ in range(REPEATS):
        mesher.Modified()
        began = time.perf_counter()
        mesher.Update()
        times.append(time.perf_counter() - began)
    return min(times), mesher.GetOutput().GetNumberOfPolys()


def keep_freed_memory() -> None:
    """VTK allocates its output afresh for each run. This has the allocator hand the same warm pages back."""
    libc = ctypes.CDLL(None)
    trim_threshold, mmap_max = -1, -4
    libc.mallopt(trim_threshold, 2**31 - 1)
    libc.mallopt(mmap_max, 0)


def main() -> None:
    keep_freed_memory()
    vtkSMPTools.SetBackend("Sequential")
    print_header("Volume", "Triangles", "Flying Edges, ms", "Terrella, ms", "Ratio")
    with tempfile.NamedTemporaryFile() as file:
        for name, volume in volumes():
            volume.tofile(file.name)
            dims = "x".join(map(str, volume.shape[::-1]))
            ours = terrella("mesh", file.name, "--dims", dims, "--iso", LEVEL, "--repeat", REPEATS).report
            seconds, triangles = time_vtk(volume)
            if triangles != ours["triangles"]:
                raise SystemExit(f"{name}: VTK made {triangles} triangles, and Terrella {ours['triangles']}")
            mine = ours["mesh_seconds"]
            print_row(name, f"{triangles:,}", f"{seconds * 1e3:.1f}", f"{mine * 1e3:.1f}", f"{seconds / mine:.1f}×")


if __name__ == "__main__":
    main()
