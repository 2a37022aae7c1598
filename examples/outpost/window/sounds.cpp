// Sounds are synthesised here, so that the game needs no files. read_sound would load one.

#include <terrella/terrain/pass.hpp>

#include "window/window.hpp"

namespace outpost {
namespace {

double sine(double cycles) { return std::sin(tl::radians(360 * cycles)); }
double hiss(double time, double pitch) { return tl::noise_at(1, {time * pitch, 0.3, 0.7}); }
// It starts at a time without a click, and dies away at a rate.
double struck(double time, double rate) { return time < 0 ? 0 : std::min(time * 400, 1.0) * std::exp(-rate * time); }

tl::SoundSamples record(double seconds, const std::function<double(double time)>& signal) {
  tl::SoundSamples sound = {.rate = 22'050};
  for (int frame = 0; frame < seconds * sound.rate; ++frame)
    sound.samples.push_back(float(signal(double(frame) / sound.rate)));
  return sound;
}

// Notes one after another, in semitones above the A at 440 Hz.
tl::SoundSamples chime(const std::vector<int>& notes, double beat) {
  return record(double(notes.size()) * beat + 0.8, [&](double time) {
    double sum = 0;
    for (std::size_t note = 0; note < notes.size(); ++note) {
      const double cycles = time * 440 * std::exp2(notes[note] / 12.0);
      sum += 0.25 * struck(time - double(note) * beat, 7) * (sine(cycles) + 0.3 * sine(2 * cycles));
    }
    return sum;
  });
}

}  // namespace

void add_sounds(tl::App& app) {
  app.add_sound("goal", chime({3, 10}, 0.1));
  app.add_sound("pick-up", chime({12, 19}, 0.05));
  app.add_sound("craft", chime({-2, 2, 5}, 0.07));
  app.add_sound("fanfare", chime({-9, -5, -2, 3, -2, 3, 7, 10, 15}, 0.2));
  app.add_sound("clunk",
                record(0.3, [](double t) { return struck(t, 22) * (0.6 * sine(95 * t) + 0.3 * hiss(t, 900)); }));
  app.add_sound(
      "creak", record(0.4, [](double t) { return 0.2 * sine(t / 0.8) * (std::fmod(170 * t + 160 * t * t, 1) - 0.5); }));
  app.add_sound("zap",
                record(0.25, [](double t) { return 0.4 * struck(t, 16) * sine(130 * (1 - std::exp(-14 * t))); }));
  app.add_sound("crunch",
                record(0.2, [](double t) { return struck(t, 26) * (0.7 * hiss(t, 2600) + 0.3 * sine(140 * t)); }));
  app.add_sound("bite",
                record(0.25, [](double t) { return 0.6 * (struck(t, 60) + struck(t - 0.07, 30)) * hiss(t, 1400); }));
  app.add_sound("chitter", record(0.8, [](double t) {
                  return 0.4 * sine(t / 1.6) * struck(std::fmod(t, 0.06), 70) * sine(1300 * t - 300 * t * t);
                }));
  app.add_sound("hum",
                record(1, [](double t) { return 0.14 * (sine(110 * t) + 0.6 * sine(166 * t) + 0.3 * sine(221 * t)); }));
}

}  // namespace outpost
