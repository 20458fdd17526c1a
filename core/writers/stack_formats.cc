#include <algorithm>
#include <unordered_map>

#include <boost/json/serialize.hpp>

#include "core/base/text.h"
#include "core/model/units.h"
#include "core/readers/folded/folded.h"
#include "core/reports/summary.h"
#include "core/writers/merged_stacks.h"
#include "core/writers/output.h"

namespace emberline {
namespace {

/// Prints `value / scale` to nine decimals, which is exact unless it is a mean of runs.
std::string decimal_text(std::int64_t value, std::int64_t scale) {
  const std::string text = std::to_string(value / scale);
  const std::string fraction =
      fmt::format("{:.9f}", static_cast<double>(value % scale) / static_cast<double>(scale));
  const std::size_t last = fraction.find_last_not_of("0.");
  return last == npos ? text : text + fraction.substr(1, last);
}

/// Makes a name safe for the folded format. The format has no escapes, so characters that would end
/// a frame or a line are replaced.
std::string folded_text(std::string_view frame) {
  std::string text = printable(frame);
  std::ranges::replace(text, ';', ':');
  // If the name ends in a number, as in `worker 2`, a reader would take that for a column of
  // values. A no-break space prevents this and looks the same.
  const std::size_t space = text.rfind(' ');
  if (space != std::string::npos && text.find_first_not_of("0123456789.", space + 1) == text.npos) {
    text.replace(space, 1, "\u00a0");
  }
  return text;
}

/// Returns the text of each used row. A row with a line is written as py-spy does,
/// `name (file:line)`. Others are `name`, or `name (file)` if several rows share the name.
std::vector<std::string> folded_frames(const Rows& rows, const std::vector<RowId>& used) {
  std::unordered_map<StringId, std::size_t> uses;
  for (const RowId id : used) ++uses[rows.identity(id).name];
  std::vector<std::string> frames;
  frames.reserve(used.size());
  for (const RowId id : used) {
    const Identity& identity = rows.identity(id);
    const std::string_view file = rows.symbols().strings[identity.file];
    std::string frame(id == RowId::root ? kNoStack : rows.name(id));
    if (identity.address != 0) frame.insert(0, hex(identity.address) + " ");
    if (identity.line != 0) {
      frame += fmt::format(" ({}:{})", file, identity.line);
    } else if (identity.name != StringId::empty && !file.empty() && uses[identity.name] > 1) {
      frame += fmt::format(" ({})", file);
    }
    frames.push_back(folded_text(frame));
  }
  return frames;
}

std::string json_text(std::string_view text) {
  return boost::json::serialize(boost::json::string_view(text.data(), text.size()));
}

void write_speedscope_frames(const Rows& rows, const std::vector<RowId>& used, Output& out) {
  const char* separator = "";
  for (const RowId id : used) {
    out.print("{}\n{{\"name\":{}", std::exchange(separator, ","),
              json_text(id == RowId::root ? kNoStack : rows.name(id)));
    const Identity& identity = rows.identity(id);
    if (rows.file(id) != StringId::empty) {
      out.print(",\"file\":{}", json_text(rows.symbols().strings[rows.file(id)]));
    }
    if (identity.line != 0) out.print(",\"line\":{}", identity.line);
    if (identity.column != 0) out.print(",\"col\":{}", identity.column);
    out.write("}");
  }
}

/// Writes the before or the after `side` of the stacks as one profile of speedscope's type
/// `sampled`.
void write_speedscope_profile(const MergedStacks& stacks, const Metric& metric,
                              std::string_view name, std::int64_t Weight::* side, Output& out) {
  const std::optional<Unit> known = find_unit(metric.unit);
  std::string_view unit = "none";
  if (known && known->family == UnitFamily::time) unit = "nanoseconds";
  if (known && known->family == UnitFamily::memory) unit = "bytes";
  const double factor = unit == "none" ? 1 : scale_value(1, metric.unit, unit).value;
  const auto number = [&](std::int64_t value) {
    if (factor == 1) return decimal_text(value, metric.scale);
    return fmt::to_string(static_cast<double>(value) * factor / static_cast<double>(metric.scale));
  };

  std::vector<std::string> indices;
  indices.reserve(stacks.rows().size());
  for (std::size_t i = 0; i < stacks.rows().size(); ++i) indices.push_back(fmt::format("{},", i));
  out.print(R"({{"type":"sampled","name":{},"unit":"{}","samples":[)", json_text(name), unit);
  std::vector<std::int64_t> weights;
  std::string line;
  stacks.for_each([&](std::span<const std::uint32_t> stack, const Weight& weight) {
    if (weight.*side == 0) return;
    line = weights.empty() ? "\n[" : ",\n[";
    for (const std::uint32_t frame : stack) line += indices[frame];
    line.back() = ']';
    out.write(line);
    weights.push_back(weight.*side);
  });

  out.write("],\n\"weights\":[");
  const char* separator = "";
  std::int64_t sum = 0;
  for (const std::int64_t weight : weights) {
    out.print("{}{}", std::exchange(separator, ","), number(weight));
    sum += weight;
  }
  out.print(R"(],"startValue":0,"endValue":{}}})", number(sum));
}

}  // namespace

void write_folded(const Analysis& analysis, const Sink& sink) {
  const MergedStacks stacks(analysis);
  const std::vector<std::string> frames = folded_frames(analysis.rows(), stacks.rows());
  const bool comparison = summarize(analysis).comparison;
  const std::int64_t scale = analysis.metric().scale;
  Output out(sink, analysis.stop());
  stacks.for_each([&](std::span<const std::uint32_t> stack, const Weight& weight) {
    if (starts_folded_comment(frames[stack[0]])) out.write(" ");
    out.write(frames[stack[0]]);
    for (const std::uint32_t frame : stack.subspan(1)) {
      out.write(";");
      out.write(frames[frame]);
    }
    if (comparison) out.print(" {}", decimal_text(weight.before, scale));
    out.print(" {}\n", decimal_text(weight.after, scale));
  });
  out.flush();
}

void write_speedscope(const Analysis& analysis, const std::string& title, const Sink& sink) {
  const MergedStacks stacks(analysis);
  const Metric& metric = analysis.metric();
  Output out(sink, analysis.stop());
  out.print(R"({{"$schema":"https://www.speedscope.app/file-format-schema.json",)"
            R"("exporter":"Emberline","name":{},"shared":{{"frames":[)",
            json_text(title));
  write_speedscope_frames(analysis.rows(), stacks.rows(), out);
  out.write("]},\n\"profiles\":[");
  if (summarize(analysis).comparison) {
    write_speedscope_profile(stacks, metric, metric.name + " after", &Weight::after, out);
    out.write(",\n");
    write_speedscope_profile(stacks, metric, metric.name + " before", &Weight::before, out);
  } else {
    write_speedscope_profile(stacks, metric, metric.name, &Weight::after, out);
  }
  out.write("]}\n");
  out.flush();
}

}  // namespace emberline
