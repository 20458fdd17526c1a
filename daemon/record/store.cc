#include "daemon/record/store.h"

#include <algorithm>
#include <cctype>

#include <fmt/chrono.h>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/platform/environment.h"
#include "daemon/record/work_folder.h"

namespace emberline::record {

std::filesystem::path usual_store() {
  const std::filesystem::path cache = platform::cache_folder();
  if (cache.empty()) throw bad_field("output", "name a file, since this user has no cache folder");
  return cache / "emberline" / "recordings";
}

std::filesystem::path make_run_folder(const std::filesystem::path& store) {
  using namespace std::chrono;
  const auto milli = duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
  const std::tm time = fmt::gmtime(static_cast<std::time_t>(milli / 1000));
  return make_unique_folder(store, fmt::format("{:%Y%m%d%H%M%S}{:03}-", time, milli % 1000));
}

std::string recording_file_name(std::string_view name, std::uint32_t run) {
  constexpr std::size_t kLongestName = 60;
  std::string stem;
  for (const unsigned char c : name) {
    const bool continues_letter = (c & 0xc0U) == 0x80;
    if (stem.size() >= kLongestName && !continues_letter) break;
    if (c >= 0x80 || std::isalnum(c) != 0 || c == '_' || c == '.') {
      stem += static_cast<char>(c);
    } else if (!stem.empty() && !stem.ends_with('-')) {
      stem += '-';
    }
  }
  if (run != 0) stem += fmt::format(" run {}", run);
  return fmt::format("{} {:%H.%M.%S}.pb.gz", repair_utf8(stem), fmt::localtime(std::time(nullptr)));
}

void prune_store(const std::filesystem::path& store) {
  constexpr std::size_t kMostRuns = 30;
  const Regex is_run(R"(\d{17}-\w{6})", "");
  std::vector<std::filesystem::path> runs = files_in(store);
  std::erase_if(runs,
                [&](const auto& run) { return !is_run.matches_whole(run.filename().string()); });
  runs.resize(runs.size() - std::min(runs.size(), kMostRuns));
  std::error_code in_use;
  for (const std::filesystem::path& run : runs) std::filesystem::remove_all(run, in_use);
}

}  // namespace emberline::record
