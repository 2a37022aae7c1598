#include "storage/writer_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <terrella/core/error.hpp>

namespace terrella {

WriterLock::WriterLock(const std::filesystem::path& world) {
  std::error_code unresolved;
  path_ = std::filesystem::weakly_canonical(std::filesystem::absolute(world), unresolved).concat("-lock");
  if (unresolved) throw Error(fmt::format("{}: cannot write: {}", world.string(), unresolved.message()));
  for (;;) {
    descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) throw Error(fmt::format("{}: cannot write: {}", world.string(), std::strerror(errno)));
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
      close(descriptor_);
      throw Error(
          fmt::format("{}: is in use: another program has it open for writing; close that first", world.string()));
    }
    // The last holder may have removed the file between the two calls, and a lock on that one would exclude nobody.
    struct stat held{};
    struct stat named{};
    if (fstat(descriptor_, &held) == 0 && stat(path_.c_str(), &named) == 0 && held.st_ino == named.st_ino) return;
    close(descriptor_);
  }
}

WriterLock::~WriterLock() {
  unlink(path_.c_str());
  close(descriptor_);
}

}  // namespace terrella
