#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "core/history/evidence.h"
#include "protocol/query.h"

namespace emberline {

/// Names the recorded text of one file, so that an editor can open it as a read-only document and
/// ask for its costs. For example: `emberline-recorded://baseline/3//build/src/main.c`.
struct RecordedUri {
  ProfileId profile = 0;
  Run run = Run::main;
  /// The recorded path.
  std::string path;

  /// The result is absent for any other URI.
  static std::optional<RecordedUri> parse(std::string_view uri);
  std::string text() const;
};

}  // namespace emberline
