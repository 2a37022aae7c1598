// terrella-bench WORK TERRAIN SCALE prints one benchmark's figures as JSON.

#include <fmt/format.h>

#include "base/text.hpp"
#include "bench.hpp"

int main(int argc, char** argv) try {
  using namespace terrella;
  using namespace terrella::bench;
  const std::map<std::string, Figures (*)(const Setting&)> works = {
      {"noise", noise},
      {"grid", grid},
      {"generation", [](const Setting& setting) { return generation(setting, Preset::earthlike); }},
      {"geography", [](const Setting& setting) { return generation(setting, Preset::continents); }},
      {"meshing", meshing},
      {"threads", threads},
      {"strokes", strokes},
      {"craters", craters},
      {"memory", memory},
      {"flight", [](const Setting& setting) { return flight({setting.terrain}, int(setting.scale)); }},
      {"landing", [](const Setting& setting) { return flight(setting, 1); }},
      {"drawing", drawing},
      {"lamps", lamps},
      {"flood", flood},
      {"puppets", [](const Setting& setting) { return hosting(setting, {256, 8, 5}); }},
      {"thousand", [](const Setting& setting) { return hosting(setting, {1000, 8, 2}); }},
      {"crowd", [](const Setting& setting) { return hosting(setting, {200, 4000, 2}); }},
      {"tick-threads", hosting_on_threads},
      {"replication", replication},
      {"lag-apart", [](const Setting& setting) { return corrections(setting, false); }},
      {"lag-together", [](const Setting& setting) { return corrections(setting, true); }},
      {"dam", dam},
      {"support", support},
      {"bodies", bodies},
      {"creatures", creatures},
      {"sleepers", sleepers},
      {"dwellers", [](const Setting& setting) { return chasers(setting, true); }},
      {"walkers", [](const Setting& setting) { return chasers(setting, false); }}};
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 3 || !works.contains(words[0])) throw UsageError("usage: terrella-bench WORK TERRAIN SCALE");
  constexpr std::array<std::string_view, 2> terrains = {"hex", "smooth"};
  const bool is_hex = parse_choice("TERRAIN", words[1], terrains) == 0;
  const char* separator = "{";
  for (const auto& [name, value] :
       works.at(words[0])({is_hex ? TerrainType::hex : TerrainType::smooth, std::stod(words[2])}))
    fmt::print(R"({}"{}": {:.6g})", std::exchange(separator, ", "), name, value);
  fmt::print("}}\n");
  return 0;
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 1;
}
