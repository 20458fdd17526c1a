#include "daemon/cli/report.h"

#include <map>

#include "daemon/cli/leaks_text.h"
#include "daemon/cli/text_reports.h"
#include "protocol/codec.h"
#include "protocol/native_methods.h"
#include "protocol/report_methods.h"
#include "protocol/view_methods.h"

namespace emberline {
namespace {

/// Joins all pages of the functions table. Like `view/top` it drops no light rows, but it stops at
/// `node_count` rows if the user gave that option.
Top whole_top(const Analysis& analysis, const GraphOptions& trim) {
  const std::uint32_t wanted = trim.trim && trim.node_count > 0 ? trim.node_count : UINT32_MAX;
  TopOptions options{.limit = wanted, .sort = trim.cum ? SortBy::total : SortBy::self};
  Top all = top(analysis, options);
  while (all.rows.size() < std::min(wanted, all.row_count)) {
    options.offset = static_cast<std::uint32_t>(all.rows.size());
    options.limit = wanted - options.offset;
    const std::vector<Row> more = top(analysis, options).rows;
    all.rows.insert(all.rows.end(), more.begin(), more.end());
  }
  return all;
}

/// Writes a report as one line of JSON, with the job's warnings in it.
class JsonWriter {
 public:
  JsonWriter(const ReportJob& job, Output& out) : job_(job), out_(out) {}

  template <class Report>
  void whole(const Report& report) {
    out_.write(start_of(report));
    close();
  }

  /// Starts a report that is too long to hold in memory. It writes the fields of `head`, and then
  /// the list `name` as `list` does. Call `close` to end the object.
  template <class Head, class Fill>
  void open(const Head& head, std::string_view name, Fill fill) {
    out_.write(start_of(head));
    list(name, fill);
  }
  /// Adds the list `name` to the open object. `fill(add)` must call `add` with each item.
  template <class Fill>
  void list(std::string_view name, Fill fill) {
    out_.print(",\"{}\":[", name);
    std::string_view separator;
    fill([&](const auto& item) {
      out_.write(std::exchange(separator, ","));
      out_.write(serialize_json(item));
    });
    out_.write("]");
  }
  void close() { out_.write("}\n"); }

 private:
  /// Returns an object without its closing brace. The job's warnings replace the report's own.
  template <class Report>
  std::string start_of(const Report& report) const {
    JsonEncoder json;
    json.open('{');
    encode_fields(report, json, "warnings");
    json.field("warnings");
    encode(job_.warnings, json);
    return std::move(json).finish();
  }

  const ReportJob& job_;
  Output& out_;
};

void write_traces(const Analysis& analysis, JsonWriter& json) {
  json.open(summarize(analysis), "traces", [&](const auto& add) {
    for_each_page(traces, analysis, [&](const Traces& page) {
      for (const Trace& trace : page.traces) add(trace);
    });
  });
  json.close();
}

void write_raw(const Analysis& analysis, JsonWriter& json) {
  std::map<std::uint32_t, RawLocation> locations;
  json.open(info(analysis.profile()), "samples", [&](const auto& add) {
    for_each_page(raw, analysis, [&](const Raw& page) {
      for (const RawSample& sample : page.samples) add(sample);
      for (const RawLocation& location : page.locations)
        locations.try_emplace(location.id, location);
    });
  });
  json.list("locations", [&](const auto& add) {
    for (const auto& [id, location] : locations) add(location);
  });
  json.close();
}

}  // namespace

void write_report(const ReportJob& job, Output& out) {
  const Invocation& invocation = job.invocation;
  JsonWriter json(job, out);
  if (job.analysis == nullptr) {
    Printer printer(out, job.color);
    return invocation.json ? json.whole(info(job.profile)) : print_info(printer, info(job.profile));
  }
  const Analysis& analysis = *job.analysis;
  const std::string& pattern = invocation.options.pattern;
  const GraphOptions trim = invocation.options.trimming(invocation.command != Command::top);
  Page page(analysis, invocation, out, job.color);
  const auto write = [&](const auto& report, const auto& print) {
    invocation.json ? json.whole(report) : print(page, report);
  };
  const bool has_figures =
      invocation.command != Command::raw && invocation.command != Command::traces;
  if (has_figures && !invocation.json) page.whole_change();
  switch (invocation.command) {
    case Command::top:
      return invocation.json ? json.whole(whole_top(analysis, trim))
                             : print_top(page, tree(analysis, trim));
    case Command::tree:
      return write(tree(analysis, trim), [](Page& to, const CallTable& table) {
        print_calls(to, table, table.rows.size());
      });
    case Command::peek:
      return write(peek(analysis, pattern, trim.cum), [](Page& to, const CallTable& table) {
        to.share_unit();
        print_calls(to, table, table.all_nodes);
      });
    case Command::graph:
      return write(graph(analysis, trim), print_graph);
    case Command::list:
      return write(listing(analysis, pattern, *job.code), print_listing);
    case Command::disasm:
      return write(*job.disassembly, print_disassembly);
    case Command::tags:
      return write(tags(analysis, {UINT32_MAX}), print_tags);
    case Command::leaks:
      return write(
          find_leaks(analysis, *job.code, {invocation.row_limit()}, invocation.view.time_range),
          print_leaks);
    case Command::traces:
      return invocation.json ? write_traces(analysis, json) : print_traces(page);
    case Command::raw:
      return invocation.json ? write_raw(analysis, json)
                             : print_raw(page, info(analysis.profile()));
    default:
      throw std::logic_error("the command is no report");
  }
}

}  // namespace emberline
