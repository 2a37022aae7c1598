#include "server/rollback_queue.hpp"

#include <fmt/format.h>

namespace terrella {

std::string RollbackQueue::add(const std::string& author, std::int64_t since) {
  constexpr double seconds_at_once = 0.05;
  auto pass = std::make_unique<Rollback>(world_, author, since);
  Job job = {.order = {author, since}, .pass = std::move(pass)};
  if (!waiting_.empty()) {
    waiting_.push_back(std::move(job));
  } else if (const std::optional<std::string> report = work_on(std::move(job), seconds_at_once)) {
    return *report;
  }
  return "that will take a while; the log will say when it is done";
}

void RollbackQueue::help_with(const RollbackLetter& order) {
  const auto is_the_same = [&order](const Job& job) { return !job.pass && job.order == order; };
  if (std::ranges::none_of(waiting_, is_the_same)) waiting_.push_back({order, false});
}

std::set<ChunkKey> RollbackQueue::errands() const {
  std::set<ChunkKey> regions;
  for (const Job& job : waiting_) regions.insert(job.errands.begin(), job.errands.end());
  return regions;
}

bool RollbackQueue::is_due(const Job& job) const {
  constexpr double seconds_for_others = 1.5;
  return job.pass || job.since_pass.seconds() > seconds_for_others ||
         std::ranges::all_of(job.errands, [this](const ChunkKey& region) { return world_.holds(region); });
}

std::optional<std::string> RollbackQueue::advance() {
  constexpr double seconds_each_tick = 0.004;
  const auto next = std::ranges::find_if(waiting_, [this](const Job& job) { return is_due(job); });
  if (next == waiting_.end()) return std::nullopt;
  Job job = std::move(*next);
  waiting_.erase(next);
  return work_on(std::move(job), seconds_each_tick);
}

std::optional<std::string> RollbackQueue::work_on(Job job, double seconds) {
  constexpr std::size_t most_errands = 64;
  if (!job.pass) job.pass = std::make_unique<Rollback>(world_, job.order.author, job.order.since, job.order.last_entry);
  if (!job.pass->advance(seconds)) {
    waiting_.push_front(std::move(job));
    return std::nullopt;
  }
  if (!job.is_own) return std::nullopt;
  const std::unique_ptr<Rollback> pass = std::move(job.pass);
  job.cells += pass->cells();
  if (pass->regions_left().empty()) {
    return fmt::format("took back {} cells that {} had changed{}", job.cells, records_.account(job.order.author).name,
                       job.errands.empty() ? "" : ", and any other servers took back theirs");
  }
  job.errands.assign(pass->regions_left().begin(), pass->regions_left().end());
  job.errands.resize(std::min(job.errands.size(), most_errands));
  job.order.last_entry = pass->last_entry();
  job.since_pass = {};
  if (tell_elsewhere) tell_elsewhere(job.order);
  waiting_.push_back(std::move(job));
  return std::nullopt;
}

}  // namespace terrella
