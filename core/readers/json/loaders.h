#pragma once
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/readers/json/scripts.h"

// Loaders such as tsx and Vitest compile a file in memory, and give V8 the result under the
// source's own URL. The profile then names `main.ts`, but its lines and columns are those of code
// that is gone, and no source map leads back from them.
namespace emberline::v8 {

/// A script, and where the profile says that its functions start.
struct ScriptStarts {
  struct Start {
    std::string_view name;
    /// Both count from 1.
    std::int32_t line = 0;
    std::int32_t column = 0;
  };
  const Script* script = nullptr;
  std::vector<Start> starts;
};

/// Given all scripts of a profile, returns those whose recorded positions are not positions in
/// their files, and gives one warning about them.
///
/// A plain JavaScript file is suspected only if the profile shows a loader. Otherwise a function
/// that is out of place means that the file was edited, and `core/history` can follow its lines.
std::vector<const Script*> find_compiled_in_memory(std::span<const ScriptStarts> scripts,
                                                   ReadContext& context);

}  // namespace emberline::v8
