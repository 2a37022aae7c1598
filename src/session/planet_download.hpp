#pragma once

#include <filesystem>

#include "generate/planet_record.hpp"
#include "net/protocol.hpp"

namespace terrella {

/// A server's planet on its way to a client. Its attachment, if it has one, comes from the cache or else in pieces.
class PlanetDownload {
 public:
  /// Throws an Error if the welcome makes no sense.
  PlanetDownload(Welcome welcome, const std::filesystem::path& cache);

  bool is_complete() const { return bytes_.size() == welcome_.attachment_size; }
  /// Such as "Downloading the map: 12.0 of 80.5 MB".
  std::string progress() const;
  /// Caches the attachment once it is whole, if it can. Throws an Error if it is not what was promised.
  void add(const Bytes& piece);
  /// Once it is complete.
  PlanetRecord take_record();

 private:
  Welcome welcome_;
  std::filesystem::path cached_;
  Bytes bytes_;
};

}  // namespace terrella
