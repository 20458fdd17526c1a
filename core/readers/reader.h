#pragma once
#include <filesystem>
#include <stop_token>

#include "core/base/warnings.h"
#include "core/io/input.h"
#include "core/model/profile_builder.h"

namespace emberline {

/// What a reader works with. It skips a damaged record and counts it in `warnings`, and throws
/// `bad_input` only when nothing can be used. The file's name is added to both for it.
struct ReadContext {
  Input& in;
  ProfileBuilder& out;
  Warnings& warnings;
  /// Where the profile is, for finding its neighbours; empty if it is not a file.
  std::filesystem::path path;
  std::stop_token stop;
};

}  // namespace emberline
