#include "tests/fuzz/uses.h"

#include <array>
#include <functional>
#include <ranges>

#include <boost/json/parse.hpp>

#include "core/base/text.h"
#include "core/load/load.h"
#include "core/readers/formats.h"
#include "core/reports/boxes.h"
#include "core/reports/chart.h"
#include "core/reports/code/overview.h"
#include "core/reports/info.h"
#include "core/reports/samples.h"
#include "core/reports/tags.h"
#include "core/reports/timeline.h"
#include "core/reports/top.h"
#include "core/writers/writers.h"
#include "tests/support/profiles.h"

namespace emberline::fuzz {
namespace {

std::string exported(const std::function<void(const Sink&)>& write) {
  std::string all;
  write([&](std::string_view bytes) { all += bytes; });
  return all;
}

void check_text(const std::function<void(const Sink&)>& write) { expect(is_utf8(exported(write))); }

void check_flame(const Flame& layout) {
  const Boxes& boxes = layout.boxes;
  for (std::size_t i = 0; i < boxes.depth.size(); ++i) {
    expect(boxes.start[i] >= 0 && boxes.width[i] >= 0);
    expect(boxes.width[i] <= layout.root_width - boxes.start[i]);
  }
}

void check_pprof_export(const Analysis& analysis) {
  const std::string bytes = exported([&](const Sink& sink) { write_pprof(analysis, sink); });
  Warnings warnings;
  tolerate([&] { read_profile(open_bytes(bytes), {}, warnings); });
  expect(warnings.list().empty());
}

void check_speedscope_export(const Analysis& analysis) {
  boost::json::error_code failed;
  boost::json::parse(exported([&](const Sink& sink) { write_speedscope(analysis, "", sink); }),
                     failed);
  expect(!failed);
}

using Use = void (*)(const Analysis&);
constexpr std::array<Use, 16> kUses{
    [](const Analysis& a) { top(a, {}); },
    [](const Analysis& a) { check_flame(flame(a, {})); },
    [](const Analysis& a) { hot_path(a, {}); },
    [](const Analysis& a) { tree(a, {}); },
    [](const Analysis& a) { tags(a, {}); },
    [](const Analysis& a) { traces(a, {}), raw(a, {}); },
    [](const Analysis& a) { timeline(a, {}); },
    [](const Analysis& a) { chart(a, {}, {}); },
    check_pprof_export,
    check_speedscope_export,
    [](const Analysis& a) { exported([&](const Sink& to) { write_topproto(a, {}, to); }); },
    [](const Analysis& a) { check_text([&](const Sink& to) { write_folded(a, to); }); },
    [](const Analysis& a) { check_text([&](const Sink& to) { write_callgrind(a, to); }); },
    [](const Analysis& a) { check_text([&](const Sink& to) { write_dot(a, {}, to); }); },
    [](const Analysis& a) { check_text([&](const Sink& to) { write_svg(a, "", 600, to); }); },
    [](const Analysis& a) {
      // The profile's paths name no files, so that nothing of this machine is read.
      const auto nothing = std::make_shared<KeptTexts>("", "");
      const RecordedCode recorded(
          {.profile = {std::shared_ptr<void>(), &a.profile()}, .kept = {nothing, nothing}},
          SourceFiles());
      CurrentCode code(recorded, {}, {});
      check_text([&](const Sink& to) { write_weblist(a, "", "", code, {}, to); });
      overview(a, {}, code, 3);
    },
};

const std::array kViews{
    View{},
    View{.metric = "0", .granularity = Granularity::lines, .invert = true, .native_frames = true},
    View{.granularity = Granularity::addresses, .tag_root = {"thread", "bytes"}, .mean = true},
    View{.hide = "a", .group_by = GroupBy::package, .collapse_recursion = Recursion::all},
    View{.time_range = TimeRange{1000, 3'000'000}, .base_range = TimeRange{0, 1000}},
};

enum class Opening { alone, merged, compared, as_runs };

std::shared_ptr<const Profile> open_as(std::string_view bytes, Opening opening) {
  static const test::TempFolder folder;
  LoadRequest request{.sources = {folder.write("profile", bytes)}, .limits = kSmallLimits};
  request.options.run_tools = false;
  if (opening == Opening::merged) request.sources.push_back(request.sources[0]);
  if (opening == Opening::compared) request.base = request.sources;
  if (opening == Opening::as_runs) request.base = {request.sources[0], request.sources[0]};
  request.options.as_runs = opening == Opening::as_runs;
  request.options.normalize = opening == Opening::compared;
  return load(request).profile;
}

}  // namespace

void use_profile(std::string_view bytes, Effort effort) {
  std::size_t hash = std::hash<std::string_view>()(bytes);
  // All of `count` choices, or one.
  const auto choose = [&](std::size_t count) {
    const std::size_t first =
        effort == Effort::thorough ? 0 : std::exchange(hash, hash / count) % count;
    return std::views::iota(first, effort == Effort::thorough ? count : first + 1);
  };
  if (choose(64).front() != 0) return;
  for (const std::size_t opening : choose(4)) {
    tolerate([&] {
      const Analyzer analyzer(open_as(bytes, static_cast<Opening>(opening)));
      info(analyzer.profile());
      for (const std::size_t view : choose(kViews.size())) {
        for (const std::size_t use : choose(kUses.size())) {
          tolerate([&] { kUses[use](Analysis(analyzer, kViews[view])); });
        }
      }
    });
  }
}

}  // namespace emberline::fuzz
