#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace terrella {

/// Runs `body` once with each instruction set that was compiled and that this processor has.
template <typename Body>
void for_each_simd_target(Body&& body) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace terrella
