#pragma once

#include <gtest/gtest.h>

#include <string>
#include <terrella/core/error.hpp>

namespace terrella {

/// Succeeds if `action` throws an Error whose message has these words in it.
template <typename Action>
testing::AssertionResult fails_with(const std::string& words, Action&& action) {
  try {
    action();
  } catch (const Error& error) {
    if (std::string(error.what()).find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it said: " << error.what();
  }
  return testing::AssertionFailure() << "it did not fail";
}

}  // namespace terrella
