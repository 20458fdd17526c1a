#include "daemon/mcp/tools.h"

#include <algorithm>
#include <array>
#include <variant>

#include <fmt/format.h>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "daemon/methods/summary.h"

namespace emberline::mcp {

/// Models send one path where a list is asked for, and the reverse.
using Paths = std::variant<std::vector<std::string>, std::string>;

/// The arguments of all tools. Each tool takes some of them.
struct ToolArguments {
  Paths profile;
  Paths baseline;
  Paths before;
  Paths after;
  Paths profiles;
  std::string function;
  std::string file;
  std::string metric;
  std::string focus;
  std::string ignore;
  double threshold = View().threshold;
  std::uint32_t limit = 10;
};
EMBERLINE_OPTIONS(ToolArguments, (),
                  (profile, baseline, before, after, profiles, function, file, metric, focus,
                   ignore, threshold, limit))

namespace {

struct Parameter {
  std::string_view name;
  std::string_view type;
  std::string_view description;
};

constexpr std::array kParameters{
    Parameter{"profile", "string",
              "The profile's path, absolute or from the workspace. A folder gives the mean of the "
              "runs in it. A production profile is a query like "
              "pyroscope:SERVICE{env=\"prod\"}?type=cpu&from=now-1h, and pyroscope: alone lists "
              "the services."},
    Parameter{"baseline", "string",
              "An earlier profile, or a folder of runs. Costs are then changes, with verdicts."},
    Parameter{"before", "array",
              "The paths of the runs before the change. A folder stands for its files."},
    Parameter{"after", "array", "The paths of the runs after the change."},
    Parameter{"profiles", "array",
              "The paths of three or more heap profiles of one process, or of one heaptrack file."},
    Parameter{"function", "string",
              "The function's name as another tool gave it, or its last part."},
    Parameter{"file", "string", "The end of the function's path, if several files have that name."},
    Parameter{"metric", "string",
              "Such as cpu or alloc_space. The summary lists those of a profile."},
    Parameter{
        "focus", "string",
        "Keep only stacks through this function, or any function or file that this regex matches."},
    Parameter{
        "ignore", "string",
        "Drop the stacks through this function, or any function or file that this regex matches."},
    Parameter{"threshold", "number", "The least change that counts, in percent. The default is 5."},
    Parameter{"limit", "integer", "The most rows of each table. The default is 10."},
};

struct Tool {
  std::string_view name;
  std::string_view title;
  std::string_view description;
  std::vector<std::string> required;
  std::vector<std::string> optional;
  Brief (*answer)(const BriefContext&, CurrentCode&, const ToolArguments&);
};

const std::vector<Tool>& all_tools() {
  static const std::vector<Tool> tools{
      {"summary",
       "Summarize a profile",
       "Start here. Says where a CPU, wall-time or memory profile spends its cost: the hottest "
       "lines "
       "of the workspace's code with file:line and their text, the hottest functions, the hot "
       "path, "
       "and the shares of idle time and garbage collection. Reads pprof, .cpuprofile, perf, JFR, "
       "speedscope, folded stacks, pstats, callgrind, heaptrack and more.",
       {"profile"},
       {"metric", "focus", "ignore", "limit"},
       [](const BriefContext& context, CurrentCode& code, const ToolArguments& given) {
         return overview_brief(context, overview(context.analysis, {}, code, given.limit));
       }},
      {"source",
       "Show a function's source with costs",
       "Lists a function's source as it is now, with each line's share of the profile. Lines are "
       "followed through edits that were made since the recording.",
       {"profile", "function"},
       {"file", "baseline", "metric", "focus", "ignore"},
       [](const BriefContext& context, CurrentCode& code, const ToolArguments& given) {
         return source_brief(context, code, {given.function, given.file});
       }},
      {"calls",
       "Show a function's callers and callees",
       "Lists who calls a function and what it calls, with the cost and file:line of each.",
       {"profile", "function"},
       {"file", "metric", "focus", "ignore", "limit"},
       [](const BriefContext& context, CurrentCode& code, const ToolArguments& given) {
         return calls_brief(context, code, {given.function, given.file}, given.limit);
       }},
      {"compare",
       "Compare profiles, allowing for noise",
       "Says whether a change made the program faster or slower, by how much and how surely, and "
       "which functions changed beyond noise, with file:line. Each file is one run of the same "
       "work. One run a side shows only large changes; five show much smaller ones.",
       {"before", "after"},
       {"metric", "threshold", "focus", "ignore", "limit"},
       [](const BriefContext& context, CurrentCode& code, const ToolArguments& given) {
         return findings_brief(context, findings(context.analysis, code), given.limit);
       }},
      {"leaks",
       "Find memory that keeps growing",
       "Lists the lines whose memory keeps growing over time, apart from those whose memory grew "
       "once or comes and goes.",
       {"profiles"},
       {"focus", "ignore", "limit"},
       [](const BriefContext& context, CurrentCode& code, const ToolArguments& given) {
         return leaks_brief(context, find_leaks(context.analysis, code, {given.limit}));
       }},
  };
  return tools;
}

Json schema_of(const Tool& tool) {
  boost::json::object properties;
  for (const auto* names : {&tool.required, &tool.optional}) {
    for (const std::string& name : *names) {
      const Parameter& parameter = *std::ranges::find(kParameters, name, &Parameter::name);
      boost::json::object property{{"type", parameter.type},
                                   {"description", parameter.description}};
      if (parameter.type == "array") property["items"].emplace_object()["type"] = "string";
      properties[name] = std::move(property);
    }
  }
  return {{"type", "object"},
          {"properties", std::move(properties)},
          {"required", to_json(tool.required)},
          {"additionalProperties", false}};
}

ToolArguments checked_arguments(const Tool& tool, const Json& arguments) {
  constexpr std::uint32_t kMostRows = 100;
  ToolArguments given = from_json<ToolArguments>(arguments);
  const std::string usage = fmt::format("{} needs {}, and may take {}", tool.name,
                                        join(tool.required, " and "), join(tool.optional, ", "));
  for (const auto& entry : arguments.get_object()) {
    const std::string name(entry.key());
    if (std::ranges::count(tool.required, name) + std::ranges::count(tool.optional, name) == 0)
      throw bad_field("", fmt::format("there is no argument {}; {}", quoted_excerpt(name), usage));
  }
  for (const std::string& name : tool.required) {
    const Json* const value = arguments.get_object().if_contains(name);
    if (value == nullptr || value->is_null() || *value == "" || *value == boost::json::array())
      throw bad_field("", fmt::format("{} is missing; {}", name, usage));
  }
  given.limit = std::clamp(given.limit, 1U, kMostRows);
  return given;
}

std::vector<std::string> paths_in(std::initializer_list<Paths> arguments) {
  std::vector<std::string> all;
  for (const Paths& paths : arguments) {
    if (const auto* const one = std::get_if<std::string>(&paths); one != nullptr) {
      if (!one->empty()) all.push_back(*one);
    } else {
      std::ranges::copy(std::get<0>(paths), std::back_inserter(all));
    }
  }
  return all;
}

/// Agents pass a name as they read it, and Go's `(*Index).Add` is not even a valid pattern.
std::string name_or_pattern(const Profile& profile, const std::string& text) {
  if (text.empty()) return text;
  const std::optional<StringId> id = profile.symbols.strings.find(text);
  const bool is_name =
      id && std::ranges::count(profile.symbols.functions, *id, &Function::name) > 0;
  if (is_name) return "^" + Regex::escape(text) + "$";
  return text.find("(*") == npos ? text : Regex::escape(text);
}

}  // namespace

Json describe_tools() {
  boost::json::array described;
  for (const Tool& tool : all_tools()) {
    described.push_back({{"name", tool.name},
                         {"title", tool.title},
                         {"description", tool.description},
                         {"inputSchema", schema_of(tool)},
                         {"annotations", {{"readOnlyHint", true}, {"openWorldHint", false}}}});
  }
  return described;
}

bool is_tool(const std::string& name) {
  return std::ranges::count(all_tools(), name, &Tool::name) > 0;
}

std::function<std::string(const std::stop_token&)> start_tool(ProfileLibrary& library,
                                                              const std::string& name,
                                                              const Json& arguments) {
  const Tool& tool = *std::ranges::find(all_tools(), name, &Tool::name);
  const ToolArguments given = checked_arguments(tool, arguments);
  OpenParams wanted;
  wanted.sources = paths_in({given.profile, given.after, given.profiles});
  wanted.base = paths_in({given.baseline, given.before});
  wanted.series = name == "leaks";
  return [&tool, given, profile = library.get(wanted),
          workspace = library.options().workspace](const std::stop_token& stop) {
    const Snapshot from = profile->wait(stop);
    const Analysis analysis = from.analyze({.metric = given.metric,
                                            .focus = name_or_pattern(from.profile(), given.focus),
                                            .ignore = name_or_pattern(from.profile(), given.ignore),
                                            .threshold = given.threshold},
                                           stop);
    CurrentCode code = from.code(stop, {.scans_again = true});
    BriefContext context = brief_context(from, analysis, workspace);
    context.how_to_get_more = "a higher limit lists more";
    if (workspace.empty())
      context.warnings.emplace_back(
          "the server has no workspace; start it with --workspace FOLDER");
    return tool.answer(context, code, given).text(kLongestAnswer);
  };
}

}  // namespace emberline::mcp
