#include "tests/core/view/random_input.h"

#include <fmt/format.h>
#include <rapidcheck.h>

#include "core/base/text.h"
#include "core/model/profile_builder.h"
#include "protocol/codec.h"

namespace emberline::test {
namespace {

/// A number from 0 up to, but not including, `end`. It shrinks towards 0.
int below(std::size_t end) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, static_cast<int>(end)));
}

std::string letter_of(std::string_view letters) { return {letters[below(letters.size())]}; }

/// Up to `most` results of `make`. It shrinks by leaving items out.
template <class Make>
auto some(int most, const Make& make) {
  return *rc::gen::resize(most,
                          rc::gen::container<std::vector<decltype(make())>>(rc::gen::exec(make)));
}

naive::Location random_location(std::uint64_t address) {
  naive::Location location(below(3) == 2 ? 2 + below(2) : 1);
  const std::string binary = letter_of("mn");
  for (naive::Frame& frame : location) {
    frame = {below(24) == 23 ? "(idle)" : letter_of("ABCDEF"),
             letter_of("xxyz"),
             below(4),
             below(2),
             below(8) == 7,
             binary,
             address};
  }
  return location;
}

/// It is anchored, so that it does not match the names of frames that the engine invents.
std::string random_pattern() {
  std::string letters;
  for (int count = 1 + below(4); count > 0; --count) letters += letter_of("ABCDEFPkmxy");
  return "^[" + letters + "]$";
}

template <class T>
T random_value(FieldKind kind) {
  if constexpr (std::is_same_v<T, bool>) {
    return below(4) != 3;
  } else if constexpr (std::is_same_v<T, double>) {
    return 1 + below(40);
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(below(enum_names<T>().size()));
  } else if constexpr (std::is_same_v<T, std::optional<TimeRange>>) {
    const int start = below(10);
    return TimeRange{start, start + below(20)};
  } else if constexpr (std::is_same_v<T, std::optional<std::int64_t>>) {
    return below(25);
  } else if constexpr (std::is_same_v<T, RowFilter>) {
    ExactRow row{.name = below(4) == 3 ? "[" + letter_of("gm") + "]" : letter_of("ABCDP")};
    if (below(3) == 2) row.defined_in = letter_of("xy");
    if (below(4) == 3) row.line = below(4);
    return {random_value<RowAction>(kind), row};
  } else if constexpr (kIs<T, std::vector>) {
    T items(1 + below(2));
    for (auto& item : items) item = random_value<typename T::value_type>(kind);
    return items;
  } else {
    switch (kind) {
      case FieldKind::label_filter:
      case FieldKind::label_filters:
        return "k=" + letter_of("PQ");
      case FieldKind::label_keys:
        return "k";
      case FieldKind::group_rules:
        return random_pattern() + "->" + letter_of("gh");
      case FieldKind::threads:
        return letter_of("TUV");
      case FieldKind::metric:
        return below(2) == 0 ? "events" : "cost";
      case FieldKind::unit:
        return "ms";
      default:
        return random_pattern();
    }
  }
}

std::string random_change() {
  std::vector<std::function<std::string()>> fields;
  for_each_view_field([&]<class T>(std::string_view name, T View::*, const FieldInfo& info) {
    fields.emplace_back([name, kind = info.kind] {
      return fmt::format(R"("{}":{})", wire_name(name), serialize_json(random_value<T>(kind)));
    });
  });
  const auto any_field = rc::gen::inRange<std::size_t>(0, fields.size());
  return fields[*rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, any_field))]();
}

}  // namespace

std::vector<naive::Sample> random_samples() {
  std::vector<naive::Location> locations(2 + below(12));
  for (std::size_t i = 0; i < locations.size(); ++i) locations[i] = random_location(i + 1);
  const int least_cost = below(3) == 2 ? -20 : 0;
  // Stacks start with a part of a common trunk, so that the tree has deep shared paths.
  const auto random_stack = [count = locations.size()](int most) {
    return some(most, [count] { return below(count); });
  };
  const std::vector<int> trunk = random_stack(6);
  const auto random_sample = [=] {
    std::vector<int> stack(trunk.begin(), trunk.begin() + below(trunk.size() + 1));
    std::ranges::copy(random_stack(4), std::back_inserter(stack));
    naive::Sample sample{.events = 1 + below(3),
                         .cost = least_cost + below(50),
                         .label = below(3) == 0 ? "" : letter_of("PQ"),
                         .thread = letter_of("TU"),
                         .time = below(20),
                         .held = below(50),
                         .lifetime = below(30)};
    for (const int location : stack) sample.stack.push_back(locations[location]);
    return sample;
  };
  std::vector<naive::Sample> samples = some(50, random_sample);
  // The engine counts time from the first sample, and avoids a metric that is 0 everywhere.
  samples.push_back({.events = 1, .cost = 1, .thread = "T"});
  return samples;
}

std::shared_ptr<const Profile> build_profile(const std::vector<naive::Sample>& samples) {
  ProfileBuilder out;
  SymbolBuilder& symbols = out.symbols();
  out.add_metric({"events", "count"});
  out.add_metric({"cost", "count"});
  for (const naive::Sample& sample : samples) {
    std::vector<LocationId> stack;
    for (const naive::Location& location : sample.stack) {
      std::vector<Frame> frames;
      for (const naive::Frame& frame : location) {
        frames.push_back(
            {.function = symbols.function({symbols.string(frame.name), symbols.string(frame.file)}),
             .line = frame.line,
             .column = frame.column,
             .flags = frame.is_native ? std::uint8_t{kNativeFrame} : std::uint8_t{0}});
      }
      stack.push_back(
          symbols.location(frames, symbols.module(location[0].binary), location[0].address));
    }
    std::vector<Label> labels{out.text_label("thread", sample.thread)};
    if (!sample.label.empty()) labels.push_back(out.text_label("k", sample.label));
    out.add_timed_sample(out.stacks().from_root(stack), std::array{sample.events, sample.cost},
                         out.label_set(labels), sample.time);
    out.hold(out.samples().size() - 1, sample.held, sample.lifetime);
  }
  out.metadata().held_metric = "cost";
  return std::make_shared<const Profile>(std::move(out).finish());
}

std::string samples_as_text(const std::vector<naive::Sample>& samples) {
  std::string text;
  for (const naive::Sample& sample : samples) {
    for (const naive::Location& location : sample.stack) {
      for (const naive::Frame& f : location) {
        text += fmt::format("{}{}@{}:{}:{}|", f.name, f.is_native ? "(native)" : "", f.file, f.line,
                            f.column);
      }
      text += fmt::format("{}+{} ", location[0].binary, location[0].address);
    }
    text += fmt::format("events={} cost={} k={} thread={} time={} held={} for {}\n", sample.events,
                        sample.cost, sample.label, sample.thread, sample.time, sample.held,
                        sample.lifetime);
  }
  return text;
}

std::vector<std::string> random_view_changes() { return some(14, random_change); }

}  // namespace emberline::test
