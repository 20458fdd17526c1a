#pragma once
#include <functional>
#include <stop_token>
#include <string>

#include "protocol/profile_methods.h"

namespace emberline {

/// Told what is going on, and how far that has come, from 0 to 1.
using OpenProgress = std::function<void(const std::string& message, double share)>;

struct OpenedInputs {
  /// With each URL replaced by the file that it was saved as.
  LoadRequest request;
  Loaded loaded;
  std::vector<std::filesystem::path> downloads;
};

/// Downloads the inputs that are URLs, all at once, and loads them with the others.
OpenedInputs open_inputs(const OpenParams& params, const Limits& limits,
                         const std::vector<std::filesystem::path>& folders,
                         const OpenProgress& progress, const std::stop_token& stop);

}  // namespace emberline
