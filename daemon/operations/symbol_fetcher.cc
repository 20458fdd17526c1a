#include "daemon/operations/symbol_fetcher.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/locate/debuginfod_cache.h"
#include "core/locate/source_files.h"
#include "core/model/metrics.h"
#include "core/native/binaries.h"

namespace emberline {
namespace {

constexpr std::size_t kMostBinaries = 50;
constexpr std::size_t kMostSources = 300;

/// About how much of the default metric passes through each location.
Column<LocationId, double> location_costs(const Profile& profile) {
  const StackTable& stacks = profile.stacks;
  const std::vector<std::int64_t>& values = profile.samples.values[default_metric(profile)];
  Column<StackId, double> totals(stacks.caller.size());
  for (std::size_t s = 0; s < values.size(); ++s)
    totals[profile.samples.stack[s]] += std::abs(static_cast<double>(values[s]));
  Column<LocationId, double> costs(profile.symbols.locations.size());
  for (auto index = static_cast<std::uint32_t>(totals.size()); index-- > 1;) {
    const StackId stack{index};
    totals[stacks.caller[stack]] += totals[stack];
    costs[stacks.location[stack]] += totals[stack];
  }
  return costs;
}

/// Groups the frames by `key_of`, which returns nothing for one that needs no download. The
/// costliest group comes first.
template <class Key, class KeyOf>
std::vector<Key> by_cost(const Profile& profile, KeyOf key_of) {
  std::map<Key, double> sums;
  Column<LocationId, double> costs;
  for (const LocationId id : ids(profile.symbols.locations, 1)) {
    const Location& location = profile.symbols.locations[id];
    if (profile.symbols.mappings[location.mapping].build_id == StringId::empty) continue;
    for (const FrameId frame : location.frames) {
      const std::optional<Key> key = key_of(location, profile.symbols.frames[frame]);
      if (!key) continue;
      if (costs.empty()) costs = location_costs(profile);
      sums[*key] += costs[id];
    }
  }
  std::vector<Key> keys;
  keys.reserve(sums.size());
  for (const auto& [key, sum] : sums) keys.push_back(key);
  std::ranges::stable_sort(keys, std::greater(), [&](const Key& key) { return sums.at(key); });
  return keys;
}

}  // namespace

std::uint32_t SymbolFetcher::fetch_binaries(const Profile& profile, const BinarySearch& search) {
  const Symbols& symbols = profile.symbols;
  const std::vector<MappingId> bare =
      by_cost<MappingId>(profile, [&](const Location& location, const Frame& frame) {
        const Mapping& mapping = symbols.mappings[location.mapping];
        const bool is_symbolized =
            mapping.has_functions || mapping.has_filenames || mapping.has_line_numbers;
        const bool is_wanted = !is_symbolized && frame.line == 0 && location.address != 0 &&
                               native::is_on_disk(symbols.strings[mapping.file]);
        return is_wanted ? std::optional(location.mapping) : std::nullopt;
      });
  native::BinaryFinder finder(symbols, search, stop_);
  std::set<std::string> builds;
  std::uint32_t fetched = 0;
  for (const MappingId id : bare) {
    const std::string build_id = native::build_id_of(symbols, id);
    if (!has_servers() || debuginfod::build_folder(build_id).empty() || builds.contains(build_id))
      continue;
    if (builds.size() == kMostBinaries) {
      left_out_.push_back(
          fmt::format("debuginfod was asked only for the {} costliest binaries", kMostBinaries));
      break;
    }
    const std::optional<native::Binary> local = finder.find(id);
    if (local && local->debug.has_lines) continue;
    builds.insert(build_id);
    const std::string name = printable(base_name(symbols.strings[symbols.mappings[id].file]));
    fetched += client_.fetch_binary(build_id, "debuginfo", "the symbols of " + name) ? 1 : 0;
    if (!local || !local->code.has_code)
      fetched += client_.fetch_binary(build_id, "executable", name) ? 1 : 0;
  }
  return fetched;
}

std::uint32_t SymbolFetcher::fetch_sources(const Profile& profile,
                                           const std::vector<std::filesystem::path>& folders,
                                           const PathSettings& paths) {
  // A request tells the server a path. So a build that it does not seem to know is soon given up.
  constexpr int kMostMisses = 3;
  const Symbols& symbols = profile.symbols;
  using Source = std::pair<StringId, StringId>;
  std::optional<SourceFiles> local;
  const std::vector<Source> missing = by_cost<Source>(
      profile, [&](const Location& location, const Frame& frame) -> std::optional<Source> {
        if (frame.line == 0 || !has_servers()) return std::nullopt;
        if (!local) local = find_sources(symbols, folders, paths, stop_);
        if (!local->local_file(frame.file).empty()) return std::nullopt;
        return Source{symbols.mappings[location.mapping].build_id, frame.file};
      });
  std::map<StringId, int> misses;
  std::set<StringId> found;
  std::size_t asked = 0;
  for (const auto& [build, file] : missing) {
    const std::string build_id = to_lower(symbols.strings[build]);
    const std::string path(symbols.strings[file]);
    if (found.contains(file) || debuginfod::source_file(build_id, path).empty() ||
        (misses[build] >= kMostMisses && !debuginfod::has_sources(build_id)))
      continue;
    if (asked++ == kMostSources) {
      left_out_.push_back(
          fmt::format("debuginfod was asked only for the {} costliest source files; load the "
                      "profile again for more",
                      kMostSources));
      break;
    }
    if (client_.fetch_source(build_id, path, printable(base_name(path)))) {
      found.insert(file);
    } else {
      ++misses[build];
    }
  }
  return static_cast<std::uint32_t>(found.size());
}

std::vector<std::string> SymbolFetcher::problems() const {
  std::vector<std::string> all = client_.problems();
  all.insert(all.end(), left_out_.begin(), left_out_.end());
  return all;
}

}  // namespace emberline
