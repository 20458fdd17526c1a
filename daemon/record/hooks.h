#pragma once
#include <span>
#include <string_view>

namespace emberline::record {

/// A script that runs inside or beside a profiled program. The build embeds those of hooks/.
struct Hook {
  std::string_view file_name;
  std::string_view text;
};

std::span<const Hook> hooks();

}  // namespace emberline::record
