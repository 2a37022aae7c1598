// Noise beside its scalar reference, the geodesic grid beside H3, and a flood over a lattice beside one over an array.

#include <random>
#include <terrella/grid/geodesic_grid.hpp>

#include "bench.hpp"
#include "support/reference_noise.hpp"
#include "voxel/cell_graph.hpp"

#ifdef TERRELLA_HAS_H3
#include <h3/h3api.h>
#endif

namespace terrella::bench {
namespace {

constexpr int kernel_runs = 9;

std::vector<Vec3> scattered_directions(double count) {
  std::mt19937_64 engine{std::uint64_t(count)};
  std::normal_distribution<double> normal;
  std::vector<Vec3> directions(std::size_t(count), Vec3(0));
  for (Vec3& direction : directions) direction = glm::normalize(Vec3{normal(engine), normal(engine), normal(engine)});
  return directions;
}

// The best time for each of the inputs.
template <typename Input, typename Work>
double seconds_each(const std::vector<Input>& inputs, Work&& work) {
  const double seconds = best_seconds(kernel_runs, [&] {
    for (const Input& input : inputs) keep(work(input));
  });
  return seconds / double(inputs.size());
}

#ifdef TERRELLA_HAS_H3
// H3's finest cells are 0.9 m², as near as it comes to ours.
void add_h3(const std::vector<Vec3>& directions, Figures& figures) {
  const auto cell_at = [](const LatLng& place) {
    H3Index cell = 0;
    if (latLngToCell(&place, 15, &cell) != E_SUCCESS) throw Error("H3 refused a place");
    return cell;
  };
  std::vector<LatLng> places;
  std::vector<H3Index> cells;
  for (const Vec3& direction : directions) {
    const auto [latitude, longitude] = lat_lon_of(direction);
    cells.push_back(cell_at(places.emplace_back(LatLng{radians(latitude), radians(longitude)})));
  }
  figures["h3_cell_seconds"] = seconds_each(places, cell_at);
  std::array<H3Index, 7> disk{};
  figures["h3_neighbours_seconds"] =
      seconds_each(cells, [&disk](H3Index cell) { return gridDisk(cell, 1, disk.data()); });
}
#endif

// Floods a chunk from its first cell. `for_each_neighbour(index, visit)` visits those within the chunk.
template <typename Neighbours>
void flood_chunk(Neighbours&& for_each_neighbour) {
  std::array<bool, chunk_cells> reached = {true};
  std::array<int, chunk_cells> queue = {0};
  std::size_t end = 1;
  for (std::size_t next = 0; next < end; ++next) {
    for_each_neighbour(queue[next], [&](int index) {
      if (!std::exchange(reached[std::size_t(index)], true)) queue[end++] = index;
    });
  }
  if (end != chunk_cells) throw Error("a flood missed cells");
}

}  // namespace

// The points are scattered, so that no two share a lattice cell, which the kernel would profit from.
Figures noise(const Setting& setting) {
  const std::vector<Vec3> directions = scattered_directions(256 * noise_batch * setting.scale);
  std::vector<NoisePoints> batches;
  for (std::size_t first = 0; first + noise_batch <= directions.size(); first += noise_batch)
    batches.emplace_back(std::span(directions).subspan(first, noise_batch), 1);
  const Octave octave = Octave::make(7, 12, 1);
  const auto tuned = [&octave](const NoisePoints& points) {
    NoiseValues values{};
    add_gradient_noise(points, {&octave, 1}, values);
    return values;
  };
  const auto plain = [&octave](const NoisePoints& points) {
    NoiseValues values{};
    for (std::size_t i = 0; i < points.count; ++i) {
      values[i] = reference_noise({points.x[i], points.y[i], points.z[i]}, octave);
      // The compiler must not vectorise the reference across points.
      keep(values[i]);
    }
    return values;
  };
  if (!std::ranges::all_of(batches, [&](const NoisePoints& points) { return tuned(points) == plain(points); }))
    throw Error("the noise differs from its reference");
  return {{"seconds", seconds_each(batches, tuned) / noise_batch},
          {"reference_seconds", seconds_each(batches, plain) / noise_batch}};
}

Figures grid(const Setting& setting) {
  const GeodesicGrid earth = GeodesicGrid::with_spacing(1 / scenes::earth_radius);
  const std::vector<Vec3> directions = scattered_directions(100'000 * setting.scale);
  const auto column_at = [&earth](const Vec3& direction) { return earth.column_at(direction); };
  std::vector<Column> columns(directions.size());
  std::ranges::transform(directions, columns.begin(), column_at);
  Figures figures = {
      {"cell_seconds", seconds_each(directions, column_at)},
      {"neighbours_seconds", seconds_each(columns, [&earth](Column column) { return earth.neighbours(column); })}};
#ifdef TERRELLA_HAS_H3
  add_h3(directions, figures);
#endif
  return figures;
}

Figures flood(const Setting& setting) {
  const auto parts = make_parts(scenes::ball(setting.terrain, scenes::earth_radius));
  std::vector<ChunkKey> keys;
  for (const Vec3& up : scattered_directions(500 * setting.scale))
    keys.push_back(parts->lattice().cell_at(up * scenes::earth_radius).chunk());
  const auto by_graph = [&parts](const ChunkKey& key) {
    const CellGraph graph(parts->lattice(), key);
    flood_chunk([&graph](int index, const auto& visit) {
      graph.for_each_neighbour(index, [&visit](int chunk, int next) { chunk == 0 ? visit(next) : void(); });
    });
    return 0;
  };
  const auto by_array = [](const ChunkKey& /*key*/) {
    flood_chunk([](int index, const auto& visit) {
      for (const int stride : {1, chunk_size, chunk_size * chunk_size}) {
        if (index / stride % chunk_size > 0) visit(index - stride);
        if (index / stride % chunk_size < chunk_size - 1) visit(index + stride);
      }
    });
    return 0;
  };
  return {{"seconds", seconds_each(keys, by_graph) / chunk_cells},
          {"array_seconds", seconds_each(keys, by_array) / chunk_cells}};
}

}  // namespace terrella::bench
