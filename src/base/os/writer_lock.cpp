#include "base/os/writer_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/os/files.hpp"

namespace terrella {

WriterLock::WriterLock(const std::filesystem::path& world) {
  std::error_code unresolved;
  path_ = std::filesystem::weakly_canonical(std::filesystem::absolute(world), unresolved).concat("-lock");
  if (unresolved) throw Error(fmt::format("{}: cannot write: {}", world.string(), unresolved.message()));
  for (;;) {
    descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) throw write_failure(world, errno);
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
      const int failure = errno;
      close(descriptor_);
      if (failure == EWOULDBLOCK) throw refusal(world);
      throw Error(fmt::format("{}: cannot lock it for writing: {}; keep worlds on a local disk", world.string(),
                              std::strerror(failure)));
    }
    // The last holder may have removed the file between the two calls, and a lock on that one would exclude nobody.
    struct stat held{};
    struct stat named{};
    if (fstat(descriptor_, &held) == 0 && stat(path_.c_str(), &named) == 0 && held.st_ino == named.st_ino) return;
    close(descriptor_);
  }
}

Error WriterLock::refusal(const std::filesystem::path& world) {
  return Error(fmt::format("{}: is in use: another program has it open for writing; close that first", world.string()));
}

WriterLock::~WriterLock() {
  unlink(path_.c_str());
  close(descriptor_);
}

}  // namespace terrella
