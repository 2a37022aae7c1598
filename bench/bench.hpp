#pragma once

// Each benchmark does one piece of work with the game's own code and returns what it measured. The scripts beside them
// run the peers that are programs, and make the tables.

#include <algorithm>
#include <ctime>
#include <map>
#include <string>
#include <terrella/core/error.hpp>
#include <vector>

#include "base/stopwatch.hpp"
#include "support/scenes.hpp"
#include "world/place.hpp"

namespace terrella::bench {

struct Setting {
  TerrainType terrain = TerrainType::hex;
  double scale = 1;  ///< Of the work's size.

  /// The planet that a new world has by default.
  Planet planet() const { return scenes::earthlike(terrain, 3400); }
};

/// Times are in seconds.
using Figures = std::map<std::string, double>;

// In kernels.cpp.
Figures noise(const Setting& setting);
Figures grid(const Setting& setting);
Figures flood(const Setting& setting);
// In chunks.cpp.
Figures generation(const Setting& setting, Preset preset);
Figures meshing(const Setting& setting);
Figures threads(const Setting& setting);
// In playing.cpp.
Figures strokes(const Setting& setting);
Figures craters(const Setting& setting);
Figures memory(const Setting& setting);
Figures flight(const Setting& setting, int trips);
// In drawing.cpp.
Figures drawing(const Setting& setting);
Figures lamps(const Setting& setting);
// In entities.cpp.
Figures creatures(const Setting& setting);
Figures chasers(const Setting& setting, bool dwell);
Figures sleepers(const Setting& setting);
// In nature.cpp.
Figures dam(const Setting& setting);
Figures support(const Setting& setting);
Figures bodies(const Setting& setting);

// In hosting.cpp.
struct Audience {
  int players;
  int group;  ///< Groups are out of each other's sight.
  double edits_per_second;
};
Figures hosting(const Setting& setting, const Audience& audience);
Figures hosting_on_threads(const Setting& setting);
Figures replication(const Setting& setting);
// In lag.cpp.
Figures corrections(const Setting& setting, bool are_together);

/// On the natural ground where a new player starts.
inline Vec3 spawn_on(const PlanetParts& parts) {
  return scenes::ground_at(parts, parts.generator().find_spawn().lat_lon);
}

/// Has the compiler believe that a value is used.
template <typename T>
void keep(const T& value) {
  asm volatile("" : : "g"(&value) : "memory");
}

/// The shortest of several runs, on the wall clock.
template <typename Work>
double best_seconds(int runs, Work&& work) {
  double best = HUGE_VAL;
  for (int run = 0; run < runs; ++run) {
    const Stopwatch clock;
    work();
    best = std::min(best, clock.seconds());
  }
  return best;
}

/// The CPU time that this thread has used.
inline double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return double(time.tv_sec) + double(time.tv_nsec) * 1e-9;
}

/// The value that so large a share of the others do not exceed.
inline double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(std::size_t(std::ceil(share * double(values.size() - 1))));
}

}  // namespace terrella::bench
