#include "session/planet_download.hpp"

#include <fmt/format.h>

#include <terrella/core/error.hpp>

#include "base/os/files.hpp"
#include "net/transport/identity.hpp"

namespace terrella {

PlanetDownload::PlanetDownload(Welcome welcome, const std::filesystem::path& cache) : welcome_(std::move(welcome)) {
  if (is_complete()) return;
  const std::string name = welcome_.attachment_digest.substr(0, 32);
  if (!is_fingerprint(name) || welcome_.attachment_size > largest_attachment)
    throw Error("the server offers a map that makes no sense");
  cached_ = cache / name;
  try {
    const std::string found = read_file(cached_, welcome_.attachment_size);
    bytes_.assign(found.begin(), found.end());
    if (sha256(bytes_) != welcome_.attachment_digest) bytes_.clear();
  } catch (const Error&) {
    bytes_.clear();
  }
}

std::string PlanetDownload::progress() const {
  return fmt::format("Downloading the map: {:.1f} of {:.1f} MB", double(bytes_.size()) / 1e6,
                     welcome_.attachment_size / 1e6);
}

void PlanetDownload::add(const Bytes& piece) {
  bytes_.insert(bytes_.end(), piece.begin(), piece.end());
  if (bytes_.size() < welcome_.attachment_size) return;
  if (!is_complete() || sha256(bytes_) != welcome_.attachment_digest)
    throw Error("the server's map is not the one that it promised");
  try {
    make_folder(cached_.parent_path());
    OutputFile file(cached_);
    file.write(std::as_bytes(std::span(bytes_)));
    file.commit();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): without a cache, it is only downloaded again.
  }
}

PlanetRecord PlanetDownload::take_record() {
  return {{welcome_.planet.begin(), welcome_.planet.end()},
          bytes_.empty() ? nullptr : std::make_shared<const Bytes>(std::move(bytes_))};
}

}  // namespace terrella
