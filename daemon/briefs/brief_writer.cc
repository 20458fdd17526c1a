#include "daemon/briefs/brief_writer.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/uri.h"
#include "core/reports/change_text.h"
#include "core/reports/printed.h"

namespace emberline {

BriefWriter::BriefWriter(const BriefContext& context)
    : context_(context), text_(summarize(context.analysis), context.analysis.view()) {}

std::string BriefWriter::place(const Spot& spot) {
  const std::string line = spot.line == 0 ? "" : fmt::format(":{}", spot.line);
  if (spot.uri.empty()) {
    if (spot.file.empty()) return "";
    brief_.note("A place in [brackets] is as it was recorded, since its file was not found.");
    return "[" + spot.file + line + "]";
  }
  const std::string file = context_.files.name_of(uri_to_path(spot.uri));
  if (spot.removed) return file + line + " (removed just above)";
  if (spot.uncertain)
    brief_.note("≈ marks a line that was edited since the recording, or may be off.");
  return (spot.uncertain ? "≈ " : "") + file + line;
}

std::string BriefWriter::function_at(const Spot& spot) {
  const std::string at = place(spot);
  if (at.empty()) return spot.function;
  return at.ends_with(fmt::format(":{}", spot.line)) && at.ends_with(spot.function)
             ? at
             : spot.function + " at " + at;
}

bool BriefWriter::may_show(const std::filesystem::path& file) {
  if (context_.files.allows(file)) return true;
  brief_.note("Code outside the workspace and its libraries is not shown.");
  return false;
}

std::string BriefWriter::code(const Spot& spot) {
  constexpr std::size_t kLongest = 100;
  if (spot.uri.empty() || !may_show(uri_to_path(spot.uri))) return "";
  if (spot.whole_function) return "(somewhere in this function)";
  std::string code = spot.code;
  std::ranges::replace(code, '\t', ' ');
  return code.size() <= kLongest ? code : repair_utf8(code.substr(0, kLongest)) + "…";
}

std::string BriefWriter::verdict(const Costs& costs) {
  if (!costs.judged || costs.total == 0) return "";
  return std::string(verdict_text(costs.judged->total.verdict));
}

void BriefWriter::add_cautions() {
  constexpr std::size_t kMostWarnings = 5;
  const Analysis& analysis = context_.analysis;
  std::vector<std::string> warnings = context_.warnings;
  for (const std::string& warning : analysis.warnings()) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  if (analysis.profile().metadata.estimated_stacks)
    warnings.emplace_back("stacks are estimated from a call graph; only self costs are exact");
  for (std::size_t at = 0; at < std::min(warnings.size(), kMostWarnings); ++at)
    brief_.add("Warning: " + warnings[at]);
  if (warnings.size() > kMostWarnings)
    brief_.add(fmt::format("{} more warnings are left out.", warnings.size() - kMostWarnings));
  if (const std::vector<std::string> filters = active_filters(analysis.view()); !filters.empty()) {
    brief_.add(
        fmt::format("Filters keep {:.1f}%: {}", 100 * analysis.kept_share(), join(filters, ", ")));
  }
}

}  // namespace emberline
