#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace terrella {

/// Chooses the scene's resolution, so that the device draws a frame in the time that a frame rate allows.
///
/// A change costs a pause, so it goes by the median of some frames, and rises only when there is room to spare.
class ResolutionGovernor {
 public:
  explicit ResolutionGovernor(double resolution = 1) : resolution_(resolution) {}

  double resolution() const { return resolution_; }

  /// `seconds` is what the device took for a frame, and `allowed` the time between two.
  void note_frame(double seconds, double allowed, double least, double most) {
    constexpr std::size_t fewest_frames = 7;
    constexpr double shortest_wait = 0.6;
    constexpr double step = 0.05;
    resolution_ = std::clamp(resolution_, std::min(least, most), most);
    times_.push_back(seconds);
    waited_ += std::max(seconds, allowed);
    if (times_.size() < fewest_frames || waited_ < shortest_wait) return;
    std::ranges::sort(times_);
    const double load = times_[times_.size() / 2] / allowed;
    times_.clear();
    waited_ = 0;
    if (load > 0.72 && load < 0.95) return;
    // Most of the time goes on pixels.
    const double wanted = resolution_ * std::clamp(std::sqrt(0.85 / load), 0.6, 1.25);
    resolution_ = std::clamp(std::floor(wanted / step + 1e-6) * step, std::min(least, most), most);
  }

 private:
  double resolution_;
  std::vector<double> times_;
  double waited_ = 0;
};

}  // namespace terrella
