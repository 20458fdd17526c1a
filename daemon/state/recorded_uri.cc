#include "daemon/state/recorded_uri.h"

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/io/uri.h"

namespace emberline {
namespace {

constexpr std::string_view kScheme = "emberline-recorded://";

}  // namespace

std::optional<RecordedUri> RecordedUri::parse(std::string_view uri) {
  if (!uri.starts_with(kScheme)) return std::nullopt;
  uri.remove_prefix(kScheme.size());
  const std::vector<std::string_view> parts = split(uri, '/');
  const auto profile = parts.size() < 3 ? std::nullopt : parse_integer<ProfileId>(parts[1]);
  if (!profile) return std::nullopt;
  return RecordedUri{*profile, parts[0] == "baseline" ? Run::baseline : Run::main,
                     percent_decoded(uri.substr(parts[0].size() + parts[1].size() + 2))};
}

std::string RecordedUri::text() const {
  return fmt::format("{}{}/{}/{}", kScheme, run == Run::main ? "profile" : "baseline", profile,
                     percent_encoded_path(path));
}

}  // namespace emberline
