// `mesh` runs one kernel of the library by itself, so that it can be set beside other meshers.

#include <fmt/format.h>

#include "base/stopwatch.hpp"
#include "commands.hpp"
#include "exchange/meshes/mesh_file.hpp"
#include "exchange/meshes/mesh_welder.hpp"
#include "mesh/surface/volume_mesher.hpp"

namespace terrella {
namespace {

constexpr int largest_volume_side = 4096;
constexpr std::size_t largest_volume = std::size_t{1} << 31;

void mesh_raw_volume(const Arguments& arguments) {
  const std::vector<int> size = arguments.dimensions("--dims", 3, largest_volume_side).value_or(std::vector{1, 1, 1});
  const auto level = float(arguments.number("--iso", 0, 254.999).value_or(0));
  const int repeats = arguments.integer("--repeat", 1, 10'000).value_or(1);
  const std::size_t expected = std::size_t(size[0]) * std::size_t(size[1]) * std::size_t(size[2]);
  if (expected > largest_volume)
    throw UsageError(fmt::format("--dims: a volume may have at most {} samples", largest_volume));
  const MeshFormat format = arguments.has("--output") ? mesh_format_of(arguments.text("--output")) : MeshFormat::ply;

  const std::string& path = arguments.text("VOLUME");
  const auto require_size = [&](std::size_t actual) {
    if (actual == expected) return;
    throw Error(
        fmt::format("{}: has {} bytes, but --dims {} needs {}", path, actual, arguments.text("--dims"), expected));
  };
  std::error_code unknown;
  if (const auto actual = std::filesystem::file_size(path, unknown); !unknown) require_size(actual);
  const std::string bytes = read_file(path, expected);
  require_size(bytes.size());
  std::optional<OutputFile> file;
  if (arguments.has("--output")) file.emplace(arguments.text("--output"));

  const Volume volume = {{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()},
                         {size[0], size[1], size[2]}};
  std::vector<ProtoMesh> meshes;
  double best = HUGE_VAL;
  for (int i = 0; i < repeats; ++i) {
    const Stopwatch clock;
    mesh_volume(volume, level, meshes);
    best = std::min(best, clock.seconds());
  }
  std::uint64_t triangles = 0;
  MeshWelder welder;
  for (const ProtoMesh& mesh : meshes) {
    triangles += mesh.indices.size() / 3;
    if (file) welder.add(mesh);
  }
  if (file) write_mesh(std::move(welder).finish(), {}, Palette(), format, *file);
  print_report({{"triangles", triangles}, {"mesh_seconds", best}}, arguments.has("--json"));
}

}  // namespace

Command volume_command() {
  return {"mesh",
          "Run the smooth terrain's mesher over a volume of bytes, on one thread",
          "mesh head.raw --dims 175x248x58 --iso 127.5 -o head.ply",
          {{"VOLUME", "FILE", "Unsigned bytes, x fastest", true},
           {"--dims", "XxYxZ", "The volume's size", true},
           {"--iso", "V", "Samples above this are solid", true},
           {"-o,--output", "OUT", "A .glb, .obj, .ply or .stl file"},
           {"--repeat", "N", "Report the best time of so many runs"},
           json_option()},
          mesh_raw_volume};
}

}  // namespace terrella
