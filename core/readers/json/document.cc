#include "core/readers/json/document.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/readers/common/text_table.h"
#include "core/readers/json/format.h"
#include "core/readers/near_misses.h"
#include "core/readers/perfview.h"

namespace emberline {
namespace {

/// Whether `text` starts like a JSON object or an array of objects, or is just `[]`.
bool starts_document(std::string_view text) {
  const auto take = [&](std::string_view any) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    const bool found = !text.empty() && any.find(text[0]) != npos;
    if (found) text.remove_prefix(1);
    return found;
  };
  if (take("[") && take("]")) return trim(text).empty();
  take(",");
  return take("{") && take("\"}");
}

/// Whether `text` contains a key that is typical of a profile.
bool names_profile_key(std::string_view text) {
  constexpr std::array kKeys{
      "\"nodes\"",       "\"head\"",     "\"samples\"",    "\"ph\"",
      "\"meta\"",        "\"libs\"",     "\"threads\"",    "\"shared\"",
      "\"profiles\"",    "\"snapshot\"", "\"timeDeltas\"", "\"StackSource\"",
      "\"traceEvents\"", "\"pps\"",      "\"gc_samples\"", "\"resourceProfiles\"",
      "\"dictionary\"",  "{\"@"};
  return std::ranges::any_of(kKeys, [&](const char* key) { return text.find(key) != npos; });
}

/// Returns the offset of the JSON document in `head`, or `npos`. Lines of log output may come
/// first, but then the document must have a key that is typical of a profile.
std::size_t find_document(std::string_view head) {
  head = head.substr(0, head.find_last_not_of(" \t\r\n") + 1);
  std::size_t first = npos;
  bool is_first_line = true;
  for (const std::string_view line : head_lines(head)) {
    if (trim(line).empty()) continue;
    const auto at = static_cast<std::size_t>(line.data() - head.data());
    const bool starts_file = std::exchange(is_first_line, false);
    if (!starts_document(head.substr(at))) continue;
    // Logs can be JSON too, with one object on each line.
    const bool is_log =
        trim(line).ends_with('}') && !names_profile_key(line) && at + line.size() < head.size();
    if (!is_log) return starts_file || names_profile_key(head.substr(at)) ? at : first;
    if (starts_file) first = at;
  }
  // JSON on the first line may be a log line before folded stacks, which a `;` gives away.
  return first != npos && head.find(';') == npos ? first : npos;
}

/// Reads PerfView's JSON, in which each sample lists its frames, leaf first:
///
///     {"StackSource": {"Samples": [{"Time": 1.5, "Metric": 2, "Stack": ["app!f", "app!main"]}]}}
class PerfViewJson : public JsonFormat {
 public:
  explicit PerfViewJson(JsonContext& context) : context_(context) {}

  // No other format has this key, so samples go straight into the profile and not through `build`.
  bool take(std::string_view key) override {
    if (key != "StackSource" || samples_) return false;
    samples_.emplace(context_.read, context_.held);
    context_.json.members([&](std::string_view part) {
      if (part == "Samples") context_.json.items([&] { read_sample(); });
    });
    return true;
  }
  bool found() const override { return samples_.has_value(); }
  void build() override { context_.read.out.metadata().format = "PerfView"; }

 private:
  void read_sample() {
    JsonReader& json = context_.json;
    std::optional<Decimal> metric = Decimal{1};
    std::optional<Decimal> time;
    std::vector<std::uint32_t> frames;
    ++count_;
    const bool is_object = json.peek() == JsonReader::Kind::object;
    json.members([&](std::string_view key) {
      if (key == "Metric" && json.peek() != JsonReader::Kind::literal) metric = json.number();
      if (key == "Time") time = json.number();
      if (key != "Stack") return;
      json.items([&] {
        frames.push_back(samples_->frame(json.text()));
        check_depth(frames.size());
      });
    });
    if (json.cut()) return;
    if (!is_object || !metric) {
      return context_.read.warnings.skipped(
          is_object ? "its Metric is not a number" : "it is not an object", "sample", count_);
    }
    samples_->add(samples_->from_leaf(frames), *metric, time);
  }

  JsonContext& context_;
  std::optional<PerfViewSamples> samples_;
  std::uint64_t count_ = 0;
};

/// Walks the top level of the document, and offers each key to the formats.
class DocumentReader {
 public:
  explicit DocumentReader(ReadContext& read)
      : json_(read.in),
        held_(read.out),
        samples_(read.out),
        context_{read, json_, held_, samples_} {}

  void read() {
    const bool is_array = json_.peek() == JsonReader::Kind::array;
    if (is_array) {
      offer("traceEvents");
    } else {
      read_object(0);
    }
    const auto format = std::ranges::find_if(formats_, &JsonFormat::found);
    while (format != formats_.end() && (*format)->end_document() && json_.next_document())
      json_.members([&](std::string_view key) { (*format)->take(key); });
    // A trace that is still being written has no last bracket, and its format allows that.
    const bool whole = json_.damage().empty() || (is_array && json_.lacks_only_last_bracket());
    if (format == formats_.end()) {
      if (!whole) throw bad_input(json_.damage() + ", and no profile comes before that");
      throw bad_input("it is JSON, but not a profile in a known format" +
                      (keys_.empty() ? "" : "; its first keys are " + join(keys_, ", ")));
    }
    if (!whole) context_.read.warnings.incomplete(json_.damage() + "; what follows was not read");
    (*format)->build();
    ProfileBuilder& out = context_.read.out;
    if (out.samples().size() == 0 && context_.read.warnings.list().empty()) {
      throw bad_input("it is empty: its format is " + out.metadata().format +
                      ", but it has no samples; the run may have been too short");
    }
  }

 private:
  bool offer(std::string_view key) {
    return std::ranges::any_of(formats_, [&](const auto& format) { return format->take(key); });
  }

  void read_object(int depth) {
    json_.members([&](std::string_view key) {
      if (depth == 0 && keys_.size() < 5) keys_.push_back(quoted_excerpt(key));
      if (depth == 0 && !std::ranges::any_of(formats_, &JsonFormat::found)) {
        if (const std::string_view why = near_miss_key(key); !why.empty())
          throw bad_input(std::string(why));
      }
      // DevTools and the inspector protocol wrap a profile, as in {"result": {"profile": …}}.
      // speedscope and Firefox keep their common tables under "shared".
      const bool wraps = key == "shared" || key == "profile" || key == "result";
      if (wraps && depth < 3) {
        read_object(depth + 1);
      } else {
        offer(key);
      }
    });
  }

  JsonReader json_;
  Holdings held_;
  SampleWriter samples_;
  JsonContext context_;
  std::array<std::unique_ptr<JsonFormat>, 9> formats_{std::make_unique<PerfViewJson>(context_),
                                                      stackprof_format(context_),
                                                      speedscope_format(context_),
                                                      firefox_format(context_),
                                                      trace_format(context_),
                                                      v8_format(context_),
                                                      dhat_format(context_),
                                                      otlp_format(context_),
                                                      bpftrace_format(context_)};
  /// The first few top-level keys, for the error about an unknown format.
  std::vector<std::string> keys_;
};

}  // namespace

bool is_json(std::string_view head) { return find_document(head) != npos; }

void read_json(ReadContext& context) {
  context.in.skip(find_document(head_of(context.in)));
  DocumentReader(context).read();
}

}  // namespace emberline
