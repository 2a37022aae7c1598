#pragma once

#include <stdexcept>

namespace terrella {

/// A failure that the user can act on. The message is one line that names the cause and, if there is one, the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A setting or argument that can never work, such as a radius of zero.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace terrella
