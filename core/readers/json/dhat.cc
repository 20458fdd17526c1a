#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/readers/json/format.h"
#include "core/readers/memory/allocators.h"
#include "core/readers/memory/valgrind.h"

// Valgrind's DHAT, and Rust's `dhat` crate, write the sums of each program point. Its `fs` are
// indexes into the table of frames, leaf first:
//
//     {"dhatFileVersion": 2, "mode": "heap",
//      "pps": [{"tb": 96000, "tbk": 15, "gb": 96000, "eb": 0, "fs": [1, 2]}],
//      "ftbl": ["[root]", "0x10924C: load (atlas.c:22)", "0x109271: main (atlas.c:26)"]}
namespace emberline {
namespace {

/// A sum of a program point, with its metric in a profile of the heap, of copying (`--mode=copy`),
/// and of events that the program counts itself. An empty name means that the mode lacks the sum.
struct DhatSum {
  std::string_view key;
  std::string_view heap;
  std::string_view copy;
  std::string_view ad_hoc;
};
constexpr std::array kDhatSums{
    DhatSum{"tbk", "alloc_objects", "copies", "events"},
    DhatSum{"tb", "alloc_space", "copied_space", "units"},
    DhatSum{"gb", "peak_space"},
    DhatSum{"eb", "leaked_space"},
};

class DhatFormat : public JsonFormat {
 public:
  explicit DhatFormat(JsonContext& context) : context_(context), json_(context.json) {}

  bool take(std::string_view key) override {
    if (key == "dhatFileVersion") {
      version_ = json_.integer().value_or(0);
    } else if (key == "mode") {
      mode_ = json_.text();
    } else if (key == "cmd") {
      command_ = json_.text();
    } else if (key == "pps") {
      json_.items([&] { read_point(); });
    } else if (key == "ftbl") {
      json_.items(
          [&] { context_.held.keep(frames_, std::string(context_.held.text(json_.text()))); });
    } else {
      return false;
    }
    return true;
  }

  bool found() const override { return version_.has_value(); }

  void build() override {
    ProfileBuilder& out = context_.read.out;
    Metadata& metadata = out.metadata();
    metadata.format = "DHAT";
    metadata.writer = mode_.starts_with("rust-") ? "dhat-rs" : "Valgrind";
    if (!command_.empty()) note_valgrind_command(out, command_);
    if (version_ != 2) {
      throw bad_input(fmt::format("it has version {} of DHAT's format, and only 2 can be read",
                                  version_.value_or(0)));
    }
    if (frames_.empty() && !points_.empty())
      throw bad_input("it ends before its table of frames, so none of its stacks is known");
    const bool is_heap = mode_.ends_with("heap");
    const auto name_of = is_heap           ? &DhatSum::heap
                         : mode_ == "copy" ? &DhatSum::copy
                                           : &DhatSum::ad_hoc;
    metadata.default_metric = kDhatSums[is_heap ? 2 : 1].*name_of;
    std::vector<LocationId> locations;
    locations.reserve(frames_.size());
    for (const std::string& text : frames_)
      locations.push_back(valgrind_location(out.symbols(), text));
    for (const Point& point : points_) add_sample(point, locations, name_of);
    if (is_heap) AllocatorFrames(out).strip_all();
  }

 private:
  struct Point {
    std::array<std::int64_t, kDhatSums.size()> sums{};
    std::vector<std::int64_t> frames;
  };

  void read_point() {
    Point point;
    json_.members([&](std::string_view key) {
      const auto* const sum = std::ranges::find(kDhatSums, key, &DhatSum::key);
      if (sum != kDhatSums.end())
        point.sums[sum - kDhatSums.begin()] = json_.integer().value_or(-1);
      if (key == "fs")
        json_.items([&] { context_.held.keep(point.frames, json_.integer().value_or(-1)); });
    });
    if (!json_.cut()) context_.held.keep(points_, std::move(point));
  }

  void add_sample(const Point& point, const std::vector<LocationId>& locations,
                  std::string_view DhatSum::* name_of) {
    const auto is_missing = [&](std::int64_t at) { return at < 0 || at >= std::ssize(locations); };
    if (std::ranges::min(point.sums) < 0 || std::ranges::any_of(point.frames, is_missing)) {
      return context_.read.warnings.skipped("a sum is damaged or a frame is missing",
                                            "program point", &point - points_.data() + 1);
    }
    SampleWriter& samples = context_.samples;
    for (std::size_t i = 0; i < kDhatSums.size(); ++i) {
      const std::string_view name = kDhatSums[i].*name_of;
      if (!name.empty())
        samples.set(samples.metric(name, name.ends_with("_space") ? "bytes" : "count"),
                    point.sums[i]);
    }
    std::vector<LocationId> stack;
    stack.reserve(point.frames.size());
    for (const std::int64_t frame : point.frames) stack.push_back(locations[frame]);
    samples.add(context_.read.out.stacks().from_leaf(stack));
  }

  JsonContext& context_;
  JsonReader& json_;
  std::optional<std::int64_t> version_;
  std::string mode_ = "heap";
  std::string command_;
  std::vector<Point> points_;
  std::vector<std::string> frames_;
};

}  // namespace

std::unique_ptr<JsonFormat> dhat_format(JsonContext& context) {
  return std::make_unique<DhatFormat>(context);
}

}  // namespace emberline
