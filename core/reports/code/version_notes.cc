#include "core/reports/code/version_notes.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "core/base/text.h"

namespace emberline {
namespace {

constexpr std::size_t kShortHash = 7;

std::string local_time(std::int64_t seconds, bool with_clock) {
  const std::tm time = fmt::localtime(
      static_cast<std::time_t>(std::clamp<std::int64_t>(seconds, 0, INT64_C(1) << 37)));
  return with_clock ? fmt::format("{:%Y-%m-%d %H:%M}", time) : fmt::format("{:%Y-%m-%d}", time);
}

/// Rounding must not turn some into none, or most into all.
std::string whole_percent(double share) {
  if (share > 0 && share < 0.01) return "under 1%";
  return fmt::format("{}%", share < 1 ? std::min(std::lround(100 * share), 99L) : 100);
}

/// `a, b and c`, or `a, b, c and 2 more`.
std::string in_words(const std::set<std::string>& all) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> items(all.begin(), all.end());
  if (items.size() > kMostNamed + 1) {
    items.resize(kMostNamed);
    items.push_back(fmt::format("{} more", all.size() - kMostNamed));
  }
  const std::string last = items.back();
  items.pop_back();
  return items.empty() ? last : join(items, ", ") + " and " + last;
}

/// Describes one origin of a file.
class VersionDescriber {
 public:
  VersionDescriber(const LineView& view, const PlacedFile& file, const PlacedFile::Origin& origin,
                   const std::set<FrameId>* function, VersionNotes& out)
      : view_(view),
        file_(file),
        origin_(origin),
        version_(*origin.file),
        function_(function),
        out_(out),
        recorded_(view.analysis.symbols().strings[origin.path]) {}

  void describe() {
    tally();
    if (function_ != nullptr && !has_frames_) return;
    VersionInfo info{
        .recorded = std::string(recorded_),
        .baseline = origin_.run == Run::baseline,
        .source = source(),
        .commit = version_.commit.empty() ? std::nullopt : std::optional(version_.commit),
        .label = label(),
        .differs = origin_.differs,
        .changed_share = changed_share_};
    if (!version_.problem.empty()) out_.warnings.push_back(version_.problem);
    warn();
    note_version(info);
    note_moves();
    out_.versions.push_back(std::move(info));
  }

 private:
  /// Finds the functions whose lines are in doubt, and the share of the cost that is on changed
  /// lines.
  void tally() {
    using enum FramePlace::Fate;
    const Symbols& symbols = view_.analysis.symbols();
    const auto charges = origin_.differs ? view_.charge_to_innermost({origin_.path}) : nullptr;
    std::int64_t all = 0;
    std::int64_t changed = 0;
    const auto add = [&](FrameId id, const FramePlace& place) {
      if (symbols.frames[id].file != origin_.path || place.fate == elsewhere) return;
      const std::string_view name = symbols.strings[symbols.function_of(id).name];
      has_frames_ = true;
      if (place.fate == no_line) return;
      if (place.fate == unknown) {
        const std::string word = SpelledName(name).word;
        (place.recorded_line > 0 ? past_end_ : hidden_)
            .insert(word.empty() ? std::string(name) : word);
      }
      if (place.is_approximate && place.is_on_line()) has_approximate_lines_ = true;
      const std::int64_t cost =
          charges ? part_of(view_.analysis, origin_.run, charges->frames[id]).width() : 0;
      all += cost;
      changed += place.fate == edited || place.fate == removed ? cost : 0;
    };
    const auto& places = file_.frames[origin_.run];
    if (function_ == nullptr) {
      for (const auto& [id, place] : places) add(id, place);
    } else {
      for (const FrameId id : *function_) {
        if (places.contains(id)) add(id, places.at(id));
      }
    }
    if (all > 0) changed_share_ = static_cast<double>(changed) / static_cast<double>(all);
  }

  bool is_contradicted() const { return version_.fit.verdict == Fit::Verdict::contradicted; }

  VersionSource source() const {
    if (is_contradicted() && !version_.is_named) return VersionSource::none;
    if (!version_.fit.fits() && !version_.is_settled) return VersionSource::assumed;
    return version_.commit.empty() ? VersionSource::disk : VersionSource::commit;
  }

  std::string label() const {
    if (!version_.commit.empty()) return "commit " + version_.commit.substr(0, kShortHash);
    return "the text saved " + local_time(version_.time, true);
  }

  std::string long_label() const {
    if (version_.commit.empty()) return label();
    return fmt::format("{} ({}, {})", label(), local_time(version_.time, false),
                       quoted_excerpt(version_.subject));
  }

  std::string_view subject() const {
    if (!view_.analysis.profile().is_comparison()) return "profile";
    return origin_.run == Run::main ? "newer run" : "baseline";
  }

  void add_status(const std::string& words) {
    if (out_.status.find(words) == npos) out_.status += (out_.status.empty() ? "" : ", ") + words;
  }

  void warn() {
    if (is_contradicted() && version_.is_named) {
      out_.warnings.push_back(fmt::format(
          "The {} does not fit {}, which you named, so costs may be on the wrong lines.", subject(),
          label()));
      return add_status("lines may be off");
    }
    if (is_contradicted() && (has_approximate_lines_ || !hidden_.empty())) {
      std::string text = fmt::format(
          "The {} was recorded from another version of this file, which was not found.", subject());
      if (has_approximate_lines_)
        text += " Lines marked ≈ are placed by where their function is now.";
      if (!hidden_.empty())
        text += fmt::format(" No line costs are shown for {}.", in_words(hidden_));
      if (!version_.remedy.empty()) text += " " + version_.remedy;
      out_.warnings.push_back(std::move(text));
      add_status(hidden_.empty() ? "approximate lines" : "lines unknown");
    } else if (has_approximate_lines_) {
      out_.warnings.push_back(
          fmt::format("More than one version of this file fits the {} equally well, so the costs "
                      "marked ≈ may belong on other lines.",
                      subject()));
      add_status("approximate lines");
    } else if (!past_end_.empty() && !version_.fit.fits()) {
      out_.warnings.push_back(fmt::format(
          "The {} has lines past the end of this file, so it was recorded from other code.",
          subject()));
      add_status("lines may be off");
    }
  }

  void note_version(const VersionInfo& info) {
    if (file_.as_recorded) return note_recorded_text(info);
    if (info.source == VersionSource::none) return;
    if (info.source == VersionSource::assumed) {
      out_.notes.push_back(
          fmt::format("The {} does not tell which version of this file ran, so {} is assumed.",
                      subject(), info.differs ? label() : "this one"));
    } else if (version_.is_named) {
      out_.notes.push_back(
          fmt::format("The {}'s costs come from {}, which you named.", subject(), long_label()));
    } else {
      out_.notes.push_back(fmt::format("The {} fits {}.", subject(),
                                       info.differs ? long_label() : "this code as it is"));
    }
    if (!info.differs) return;
    out_.notes.back() += fmt::format(" Of this {}'s cost, {} is on lines that have changed since.",
                                     function_ != nullptr ? "function" : "file",
                                     changed_share_ == 0 ? "none" : whole_percent(changed_share_));
    const std::string version =
        version_.commit.empty() ? "text of " + local_time(version_.time, true) : label();
    add_status(fmt::format(
        "{} {}{}", origin_.run == Run::main ? "from" : "baseline from", version,
        changed_share_ == 0 ? "" : fmt::format(" ({} changed)", whole_percent(changed_share_))));
  }

  void note_recorded_text(const VersionInfo& info) {
    if (origin_.run != *file_.as_recorded) {
      out_.notes.push_back(
          fmt::format("The {}'s costs have followed their lines to this text.", subject()));
    } else if (info.source != VersionSource::none) {
      const std::string why = version_.is_named ? "which you named"
                              : info.source == VersionSource::assumed
                                  ? "which is assumed to have run"
                                  : fmt::format("which fits the {}", subject());
      out_.notes.push_back(fmt::format("This is {}, {}.", long_label(), why));
      add_status("showing " + label());
    }
  }

  void note_moves() {
    const std::string_view old_name = base_name(recorded_);
    if (function_ != nullptr) {
      if (origin_.is_renamed || !origin_.moved_here.empty())
        out_.notes.push_back(
            fmt::format("This code has moved to {}, whose lines follow.", file_.path.string()));
      return;
    }
    if (origin_.is_renamed && old_name != file_.path.filename().string()) {
      out_.notes.push_back(fmt::format("This file was called {} then.", old_name));
    }
    if (!origin_.moved_here.empty()) {
      out_.notes.push_back(
          fmt::format("The costs of {} have followed the code here from {}.",
                      in_words({origin_.moved_here.begin(), origin_.moved_here.end()}), old_name));
    }
    std::set<std::string> targets;
    for (const std::filesystem::path& path : origin_.moved_to)
      targets.insert(path.filename().string());
    if (!targets.empty()) {
      out_.notes.push_back(fmt::format(
          "Some code has been moved to {}, and its costs are shown there.", in_words(targets)));
    }
  }

  const LineView& view_;
  const PlacedFile& file_;
  const PlacedFile::Origin& origin_;
  const RecordedFile& version_;
  const std::set<FrameId>* function_;
  VersionNotes& out_;
  std::string_view recorded_;
  std::set<std::string> hidden_;
  std::set<std::string> past_end_;
  bool has_frames_ = false;
  bool has_approximate_lines_ = false;
  double changed_share_ = 0;
};

void drop_repeats(std::vector<std::string>& sentences) {
  std::set<std::string> seen;
  std::erase_if(sentences,
                [&](const std::string& sentence) { return !seen.insert(sentence).second; });
}

}  // namespace

VersionNotes describe_versions(const LineView& view, const PlacedFile& file,
                               const std::set<FrameId>* function) {
  VersionNotes notes;
  for (const PlacedFile::Origin& origin : file.origins)
    VersionDescriber(view, file, origin, function, notes).describe();
  drop_repeats(notes.warnings);
  drop_repeats(notes.notes);
  return notes;
}

std::optional<std::string> warn_of_moved_lines(CurrentCode& code, const std::stop_token& stop) {
  const Symbols& symbols = code.recorded().profile().symbols;
  std::set<std::string> changed;
  for (const StringId path : code.recorded().own_files(stop)) {
    if (!code.recorded().evidence(Run::baseline, stop).contains(path)) continue;
    // Seen from the newer run's text, a line that has not moved keeps its number.
    const PlacedFile* file = code.in_recorded_text(Run::main, path);
    if (file == nullptr) file = code.file_of_path(Run::baseline, path);
    if (file == nullptr) continue;
    for (const auto& [id, place] : file->frames[Run::baseline]) {
      if (place.fate != FramePlace::Fate::no_line &&
          (!place.is_on_line() || place.line != symbols.frames[id].line)) {
        changed.emplace(base_name(symbols.strings[path]));
      }
    }
  }
  if (changed.empty()) return std::nullopt;
  return fmt::format(
      "lines of {} have moved between the two runs, and this report pairs lines by their number; "
      "`emberline list` follows them",
      in_words(changed));
}

}  // namespace emberline
