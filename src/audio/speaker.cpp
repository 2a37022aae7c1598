#include "audio/speaker.hpp"

#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>
#include <AL/efx.h>

#include <algorithm>

#include "audio/synthesis.hpp"
#include "base/geometry.hpp"
#include "base/os/terminal.hpp"

namespace terrella {

// Closing a device frees all that was made on it.
struct Speaker::Device {
  static std::unique_ptr<Device> open(Output output) {
    // The system's sound libraries complain at length of each card that is not there.
    const MutedErrors muted;
    auto made = std::make_unique<Device>();
    const std::array<ALCint, 7> in_memory = {
        ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, ALC_FREQUENCY, memory_rate, 0};
    made->device = output == Output::memory ? alcLoopbackOpenDeviceSOFT(nullptr) : alcOpenDevice(nullptr);
    if (made->device != nullptr)
      made->context = alcCreateContext(made->device, output == Output::memory ? in_memory.data() : nullptr);
    if (made->context == nullptr) return nullptr;
    alcMakeContextCurrent(made->context);
    alDistanceModel(AL_NONE);
    made->add_effects();
    return made;
  }

  ~Device() {
    const MutedErrors muted;
    if (context != nullptr) alcMakeContextCurrent(nullptr);
    if (context != nullptr) alcDestroyContext(context);
    if (device != nullptr) alcCloseDevice(device);
  }

  void add_effects() {
    ALuint cave = 0;
    alGenEffects(1, &cave);
    alEffecti(cave, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    alEffectf(cave, AL_REVERB_DECAY_TIME, 2.6F);
    alEffectf(cave, AL_REVERB_GAIN, 0.6F);
    alEffectf(cave, AL_REVERB_REFLECTIONS_GAIN, 0.5F);
    alEffectf(cave, AL_REVERB_REFLECTIONS_DELAY, 0.02F);
    alGenAuxiliaryEffectSlots(1, &echo);
    alAuxiliaryEffectSloti(echo, AL_EFFECTSLOT_EFFECT, ALint(cave));
    alAuxiliaryEffectSlotf(echo, AL_EFFECTSLOT_GAIN, 0);
    alGenFilters(1, &muffle);
    alFilteri(muffle, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    alFilterf(muffle, AL_LOWPASS_GAINHF, 0.03F);
  }

  // OpenAL places only a sound of one channel.
  ALuint buffer_for(const SoundSamples& sound, bool is_placed) {
    const bool is_stereo = sound.channels == 2 && !is_placed;
    const auto [entry, is_new] = buffers.try_emplace({&sound, is_stereo});
    if (!is_new) return entry->second;
    const std::size_t stride = sound.channels == 2 && is_placed ? 2 : 1;
    std::vector<float> samples(sound.samples.size() / stride);
    for (std::size_t i = 0; i < samples.size(); ++i)
      samples[i] = (sound.samples[i * stride] + sound.samples[(i + 1) * stride - 1]) / 2;
    alGenBuffers(1, &entry->second);
    alBufferData(entry->second, is_stereo ? AL_FORMAT_STEREO_FLOAT32 : AL_FORMAT_MONO_FLOAT32, samples.data(),
                 ALsizei(samples.size() * sizeof(float)), sound.rate);
    return entry->second;
  }

  ALCdevice* device = nullptr;
  ALCcontext* context = nullptr;
  ALuint echo = 0;
  ALuint muffle = 0;
  std::map<std::pair<const SoundSamples*, bool>, ALuint> buffers;
};

Speaker::Speaker(Output output, const std::map<std::string, SoundSamples>& own)
    : own_(own), built_in_(built_in_sounds()), device_(Device::open(output)) {}

Speaker::~Speaker() = default;

const SoundSamples* Speaker::find(const std::string& name) const {
  for (const auto* sounds : {&own_, &built_in_}) {
    if (const auto found = sounds->find(name); found != sounds->end()) return &found->second;
  }
  return nullptr;
}

double Speaker::loudness_of(const Playing& sound) const {
  constexpr double full_within = 4;
  const double distance = sound.place ? glm::distance(*sound.place, listener_.position) : 0;
  const double loudness = sound.volume * full_within / std::max(distance, full_within) *
                          ramp(earshot, earshot / 2, distance) * (sound.in_the_ear ? 1 : listener_.air) *
                          (sound.is_ambience ? volumes_.ambience : volumes_.effects) * volumes_.master;
  return loudness > 0 ? std::min(loudness, 1.0) : 0;
}

// Places are measured from the listener here, since a float could not tell two apart on a large planet.
void Speaker::place(const Voice& voice) const {
  const Playing& sound = voice.sound;
  const double loudness = loudness_of(sound);
  const Vec3 offset = sound.place && loudness > 0 ? *sound.place - listener_.position : Vec3(0);
  alSource3f(voice.source, AL_POSITION, float(glm::dot(offset, glm::cross(listener_.ahead, listener_.up))),
             float(glm::dot(offset, listener_.up)), float(-glm::dot(offset, listener_.ahead)));
  alSourcef(voice.source, AL_GAIN, float(loudness));
  alSourcef(voice.source, AL_PITCH, float(sound.pitch > 0.1 ? std::min(sound.pitch, 10.0) : 0.1));
  alSourcei(voice.source, AL_DIRECT_FILTER,
            listener_.is_under_water && !sound.in_the_ear ? ALint(device_->muffle) : AL_FILTER_NULL);
}

void Speaker::start(const Playing& sound, std::uint64_t key) {
  const SoundSamples* samples = find(sound.name);
  if (!device_ || samples == nullptr || loudness_of(sound) == 0) return;
  if (voices_.size() == most_voices) {
    const auto quietest =
        std::ranges::min_element(voices_, {}, [this](const Voice& voice) { return loudness_of(voice.sound); });
    if (loudness_of(quietest->sound) >= loudness_of(sound)) return;
    alDeleteSources(1, &quietest->source);
    voices_.erase(quietest);
  }
  Voice& voice = voices_.emplace_back(Voice{0, sound, key, true});
  alGenSources(1, &voice.source);
  alSourcei(voice.source, AL_BUFFER, ALint(device_->buffer_for(*samples, sound.place.has_value())));
  alSourcei(voice.source, AL_LOOPING, key != 0 ? AL_TRUE : AL_FALSE);
  if (!sound.in_the_ear && !sound.is_ambience)
    alSource3i(voice.source, AL_AUXILIARY_SEND_FILTER, ALint(device_->echo), 0, AL_FILTER_NULL);
  place(voice);
  alSourcePlay(voice.source);
}

void Speaker::loop(std::uint64_t key, const Playing& sound) {
  const auto found = std::ranges::find_if(
      voices_, [&](const Voice& voice) { return voice.key == key && voice.sound.name == sound.name; });
  if (found == voices_.end()) return start(sound, key);
  found->sound = sound;
  found->is_wanted = true;
}

void Speaker::update(const Listener& listener, const Volumes& volumes) {
  listener_ = listener;
  volumes_ = volumes;
  if (!device_) return;
  alAuxiliaryEffectSlotf(device_->echo, AL_EFFECTSLOT_GAIN, float(std::clamp(listener.echo, 0.0, 1.0)));
  std::erase_if(voices_, [](const Voice& voice) {
    ALint state = 0;
    alGetSourcei(voice.source, AL_SOURCE_STATE, &state);
    const bool is_over = state != AL_PLAYING || !voice.is_wanted;
    if (is_over) alDeleteSources(1, &voice.source);
    return is_over;
  });
  for (Voice& voice : voices_) {
    voice.is_wanted = voice.key == 0;
    place(voice);
  }
}

std::vector<float> Speaker::render(int frames) {
  std::vector<float> samples(2 * std::size_t(frames));
  if (device_) alcRenderSamplesSOFT(device_->device, samples.data(), frames);
  return samples;
}

}  // namespace terrella
