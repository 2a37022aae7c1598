#include <fmt/format.h>
#include <sndfile.h>

#include <memory>
#include <terrella/client/sound.hpp>
#include <terrella/core/error.hpp>

namespace terrella {

SoundSamples read_sound(const std::filesystem::path& path) {
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(sf_open(path.c_str(), SFM_READ, &info), sf_close);
  const auto fault = [&path](std::string_view cause) { return Error(fmt::format("{}: {}", path.string(), cause)); };
  if (!file) throw fault(fmt::format("cannot be read as a sound: {}", sf_strerror(nullptr)));
  if (info.channels > 2) throw fault(fmt::format("has {} channels; mix it down to one or two", info.channels));
  if (info.samplerate > 192'000)
    throw fault(fmt::format("has {} frames a second; the limit is 192000", info.samplerate));

  // A header may claim any length, so memory is taken only as the frames come.
  constexpr sf_count_t block = 1 << 14;
  SoundSamples sound = {info.samplerate, info.channels};
  for (sf_count_t read = block; read == block;) {
    const std::size_t size = sound.samples.size();
    if (double(size) > SoundSamples::max_seconds * info.samplerate * info.channels)
      throw fault(fmt::format("is over {} seconds long", SoundSamples::max_seconds));
    sound.samples.resize(size + block);
    read = sf_read_float(file.get(), &sound.samples[size], block);
    sound.samples.resize(size + std::size_t(read));
  }
  if (sound.samples.empty()) throw fault("holds no sound");
  return sound;
}

}  // namespace terrella
