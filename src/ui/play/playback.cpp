#include "ui/play/playback.hpp"

namespace terrella {

void Playback::advance(Track& track, float seconds, float weight, Figure& figure) {
  const std::vector<ModelData::Clip>& clips = figure.model->clips;
  const float blend = track.clips[1] ? std::clamp(track.animation.blend, 0.0F, 1.0F) : 0;
  const auto length = [&](std::size_t i) {
    return clips.empty() ? 0 : clips[track.clips[i].value_or(track.clips[1 - i].value_or(0))].seconds;
  };
  const float phase =
      track.phase + seconds * track.animation.speed / std::max(std::lerp(length(0), length(1), blend), 1e-3F);
  track.phase = !std::isfinite(phase)   ? 0
                : track.animation.loops ? phase - std::floor(phase)
                                        : std::clamp(phase, 0.0F, 1.0F);
  for (std::size_t i = 0; i < 2; ++i) {
    const float share = weight * (i == 0 ? 1 - blend : blend);
    if (const std::optional<std::size_t> clip = track.clips[i]; clip && share > 0)
      figure.moments.push_back({*clip, track.phase * length(i), share});
  }
}

void Playback::advance(const ModelAnimation& wanted, float seconds, Figure& figure) {
  const ModelData& model = *figure.model;
  const bool is_new = std::exchange(model_, &model) != &model;
  if (is_new || wanted.clip != now_.animation.clip || wanted.take != now_.animation.take) {
    // One that changes again early in a fade goes on fading from where it first was.
    if (faded_ > 0.5F) before_ = now_;
    now_ = {wanted,
            {model.find_clip(wanted.clip), model.find_clip(wanted.second_clip)},
            is_new && wanted.loops ? start_ : 0};
    faded_ = is_new ? 1 : 0;
  } else if (wanted.second_clip != now_.animation.second_clip) {
    now_.clips[1] = model.find_clip(now_.animation.second_clip = wanted.second_clip);
  }
  std::tie(now_.animation.speed, now_.animation.loops, now_.animation.blend) =
      std::tie(wanted.speed, wanted.loops, wanted.blend);
  faded_ = wanted.fade_seconds > 0 ? std::min(faded_ + seconds / wanted.fade_seconds, 1.0F) : 1;
  advance(now_, seconds, faded_, figure);
  if (faded_ < 1) advance(before_, seconds, 1 - faded_, figure);
}

}  // namespace terrella
