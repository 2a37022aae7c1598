#include <fmt/format.h>

#include <terrella/world/export.hpp>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "commands.hpp"

namespace terrella {
namespace {

void export_cells(const Arguments& arguments, const std::optional<Place>& place, std::optional<double> extent) {
  if (!place || !extent) throw UsageError("a .vox model needs --at and --extent");
  for (const std::string flag : {"--level", "--simplify", "--up"}) {
    if (arguments.has(flag)) throw UsageError(flag + " is for a mesh, and not for a .vox model");
  }
  World world = arguments.world(Access::read);
  print_report({{"voxels", export_vox(world, arguments.text("--output"), locate(world, *place), *extent)}},
               arguments.has("--json"));
}

void export_planet(const Arguments& arguments) {
  constexpr std::array<std::string_view, 2> up_axes = {"y", "z"};
  const std::optional<Place> place = arguments.place();
  const std::optional<double> extent = arguments.number("--extent", 1, 4 * Planet::max_radius);
  if (extension_of(arguments.text("--output")) == ".vox") return export_cells(arguments, place, extent);
  if (place.has_value() != extent.has_value()) throw UsageError("a region needs both --at and --extent");
  ProgressBar bar("Meshing");
  MeshExport options = {.level = arguments.integer("--level", 0, 64),
                        .simplify = arguments.number("--simplify", 0.001, 1).value_or(1),
                        .z_up = arguments.has("--up") && parse_choice("--up", arguments.text("--up"), up_axes) == 1,
                        .threads = arguments.workers() + 1,
                        .progress = [&bar](double share) { bar.show(share); }};
  World world = arguments.world(Access::read);
  if (place && extent) options.region = {locate(world, *place), *extent};

  const ExportedMesh mesh = export_mesh(world, arguments.text("--output"), options);
  bar.clear();
  if (!options.level) {
    fmt::print(stderr, "exported level {}, with cells of {:.3g} m; --level chooses another\n", mesh.level,
               mesh.cell_size);
  }
  print_report({{"triangles", mesh.triangles},
                {"vertices", mesh.vertices},
                {"level", std::int64_t{mesh.level}},
                {"cell_size", mesh.cell_size}},
               arguments.has("--json"));
}

}  // namespace

Command export_command() {
  return {
      "export", "Write the solid ground as one closed mesh, or as voxels", "export --radius 100 --seed 7 -o planet.ply",
      planet_or_world() +
          Options{{"-o,--output", "OUT", "A .glb, .obj, .ply or .stl mesh, or a .vox model of a region's cells", true},
                  {"--level", "L",
                   "0 is the finest, and each level doubles the cells; default: the finest that is comfortable"},
                  {"--at", "LAT,LON[,HEIGHT]", "The middle of a region"},
                  {"--extent", "M", "The width of that region"},
                  {"--simplify", "F", "Keep this share of the triangles, from 0.001 to 1"},
                  {"--up", "AXIS", "y (the default), or z for a 3D printer"},
                  threads_option(),
                  json_option()},
      export_planet};
}

}  // namespace terrella
