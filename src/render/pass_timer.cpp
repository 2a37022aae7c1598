#include "render/pass_timer.hpp"

namespace terrella {
namespace {

constexpr std::uint32_t timestamps = pass_names.size() + 1;

}  // namespace

PassTimer::PassTimer(const Gpu& gpu)
    : gpu_(&gpu),
      queries_(gpu.device(), vkCreateQueryPool,
               VkQueryPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = timestamps}) {}

void PassTimer::start(VkCommandBuffer commands) {
  has_started_ = gpu_->timestamp_bits() > 0;
  if (!has_started_) return;
  vkCmdResetQueryPool(commands, queries_, 0, timestamps);
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries_, 0);
}

void PassTimer::finish(VkCommandBuffer commands, TimedPass pass) const {
  if (has_started_)
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries_, std::uint32_t(pass) + 1);
}

std::optional<PassSeconds> PassTimer::read() const {
  std::array<std::uint64_t, timestamps> ticks{};
  if (!has_started_ || vkGetQueryPoolResults(gpu_->device(), queries_, 0, timestamps, sizeof ticks, ticks.data(),
                                             sizeof ticks[0], VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
    return std::nullopt;
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - gpu_->timestamp_bits());
  PassSeconds seconds{};
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    // Passes may overlap, so that one seems to end before the last.
    if (((ticks[i + 1] - ticks[i]) & mask) > mask / 2) ticks[i + 1] = ticks[i];
    seconds[i] = double((ticks[i + 1] - ticks[i]) & mask) * gpu_->properties().limits.timestampPeriod * 1e-9;
  }
  return seconds;
}

}  // namespace terrella
