#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/job_pool.hpp"
#include "base/mailbox.hpp"
#include "base/range_allocator.hpp"
#include "base/rate_limit.hpp"
#include "base/slot_pool.hpp"

namespace terrella {
namespace {

TEST(SlotPool, ReusesSlotsButNotHandles) {
  SlotPool<int> pool;
  const SlotHandle first = pool.insert(1);
  const SlotHandle second = pool.insert(2);
  const int* address = pool.find(second);
  pool.erase(first);
  const SlotHandle third = pool.insert(3);
  EXPECT_EQ(third.index, first.index);
  EXPECT_EQ(pool.find(first), nullptr);
  EXPECT_EQ(*pool.find(third), 3);
  EXPECT_EQ(pool.find({}), nullptr);
  EXPECT_EQ(pool.capacity(), 2U);
  for (int i = 0; i < 10'000; ++i) pool.insert(i);
  EXPECT_EQ(pool.find(second), address);
}

RC_GTEST_PROP(RangeAllocator, NeverOverlapsAndJoinsEverythingAgain, (const std::vector<std::uint8_t>& steps)) {
  constexpr std::uint32_t size = 600;
  RangeAllocator ranges(size);
  std::vector<int> owners(size);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> held;
  const auto give_back = [&](std::size_t index) {
    const auto [start, length] = held[index];
    held.erase(held.begin() + std::ptrdiff_t(index));
    std::fill_n(owners.begin() + start, length, 0);
    ranges.free(start, length);
  };
  for (const std::uint8_t step : steps) {
    const std::uint32_t length = step % 60 + 1U;
    if (step % 3 == 0 && !held.empty()) {
      give_back(step % held.size());
    } else if (const auto start = ranges.allocate(length)) {
      for (std::uint32_t i = *start; i < *start + length; ++i) RC_ASSERT(++owners.at(i) == 1);
      held.emplace_back(*start, length);
    }
  }
  while (!held.empty()) give_back(0);
  RC_ASSERT(ranges.allocate(size).has_value());
}

TEST(JobPool, RunsTheLowestRankFirstAndEqualsInOrder) {
  JobPool jobs(0);
  std::string order;
  for (const auto& [rank, name] : {std::pair{2, 'c'}, {-1, 'a'}, {2, 'd'}, {0, 'b'}, {2, 'e'}}) {
    jobs.submit(rank, [&order, letter = name] { order += letter; });
  }
  while (jobs.run_one()) {
  }
  EXPECT_EQ(order, "abcde");
}

TEST(JobPool, VisitsEveryIndexOnce) {
  for (const int threads : {0, 1, 4}) {
    JobPool jobs(threads);
    for (const std::size_t count : {0U, 1U, 1000U}) {
      std::vector<int> visits(count);
      jobs.for_each_index(count, [&visits](std::size_t i) { ++visits[i]; });
      EXPECT_EQ(visits, std::vector<int>(count, 1));
    }
  }
}

TEST(Mailbox, LosesNothingBetweenThreads) {
  Mailbox<int> mailbox;
  JobPool jobs(3);
  for (int i = 1; i <= 500; ++i) jobs.submit(0, [&mailbox, i] { mailbox.post(i); });
  int sum = 0;
  for (int taken = 0; taken < 500;) {
    if (const auto value = mailbox.take()) {
      sum += *value;
      ++taken;
    }
  }
  EXPECT_EQ(sum, 500 * 501 / 2);
}

TEST(RateLimits, AreKeptApartAndRememberABoundedNumber) {
  RateLimits limits(0.5, 2);
  EXPECT_TRUE(limits.take("a", 0) && limits.take("a", 0) && !limits.take("a", 1) && limits.take("b", 1));
  EXPECT_TRUE(limits.take("a", 2));
  int admitted = 0;
  for (int i = 0; i < 4200; ++i) admitted += int{limits.take(std::to_string(i), 2)};
  EXPECT_EQ(admitted, 4094);
  EXPECT_TRUE(limits.take("late", 10));
}

}  // namespace
}  // namespace terrella
