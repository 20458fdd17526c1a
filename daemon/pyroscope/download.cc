#include "daemon/pyroscope/download.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <profile.pb.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/pending_file.h"
#include "core/model/comments.h"
#include "daemon/fetch/downloads.h"

namespace emberline::pyroscope {
namespace {

using Texts = std::set<std::string>;

constexpr std::string_view kRefLabel = "service_git_ref";
constexpr std::string_view kRootLabel = "service_root_path";
/// How far back a server answers unless it is set up otherwise. It moves an earlier start silently.
constexpr std::chrono::days kUsualLookback{7};

std::string listed(const Texts& all) {
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> named;
  for (const std::string& one : all) {
    if (named.size() < kMostNamed) named.push_back(one.empty() ? "(none)" : printable(one));
  }
  return join(named, ", ") +
         (all.size() > kMostNamed ? fmt::format(" and {} more", all.size() - kMostNamed) : "");
}

/// A type is `name:sample type:unit:period type:unit`, such as
/// `memory:alloc_space:bytes:space:bytes`.
std::string_view sample_type_of(std::string_view type) {
  const std::vector<std::string_view> parts = split(type, ':');
  return parts[parts.size() > 1 ? 1 : 0];
}

/// Without a wish, the choice is the only type or else CPU time.
std::string choose_type(const Texts& types, const std::string& wish) {
  if (wish.empty() && types.size() == 1) return *types.begin();
  const std::string wanted = wish.empty() ? "cpu" : wish;
  Texts fitting;
  Texts names;
  for (const std::string& type : types) {
    names.emplace(sample_type_of(type));
    if ((type + ":").starts_with(wanted + ":") || sample_type_of(type) == wanted)
      fitting.insert(type);
  }
  if (fitting.size() == 1) return *fitting.begin();
  if (!fitting.empty())
    throw bad_input(fmt::format("several profile types fit {}; name one of {}",
                                quoted_excerpt(wanted), listed(fitting)));
  throw bad_input(fmt::format(
      "in this range the service has no profile of the type {}; with ?type= choose from {}",
      quoted_excerpt(wanted), listed(names)));
}

Error no_data(const Query& query, const Client& client) {
  std::string text = fmt::format("Pyroscope has no data for {} {}", printable(query.selector()),
                                 query.range_text());
  if (query.end < now() - kUsualLookback)
    return bad_input(text + "; most servers look back only 7 days");
  const std::vector<std::string> services =
      client.labels({.start = query.start, .end = query.end}, "service_name");
  if (services.empty()) return bad_input(text + ", nor for any other service of this tenant");
  if (!query.service.empty() && !std::ranges::binary_search(services, query.service))
    return bad_input(text + "; its services are " + listed({services.begin(), services.end()}));
  Texts names;
  for (const std::string& name :
       client.labels({.service = query.service, .start = query.start, .end = query.end}, {})) {
    if (!name.starts_with("__")) names.insert(name);
  }
  return bad_input(text + "; try a longer range, or fewer labels; the labels are " + listed(names));
}

/// The share of the cost that the server has moved to its made-up function `other`.
double truncated_share(const pb::Profile& profile) {
  std::set<std::uint64_t> functions;
  for (const pb::Function& function : profile.function()) {
    const bool has_name = function.name() >= 0 && function.name() < profile.string_table_size();
    if (has_name && function.filename() == 0 &&
        profile.string_table(static_cast<int>(function.name())) == "other")
      functions.insert(function.id());
  }
  std::set<std::uint64_t> locations;
  for (const pb::Location& location : profile.location()) {
    if (location.line_size() > 0 && functions.contains(location.line(0).function_id()))
      locations.insert(location.id());
  }
  double all = 0;
  double moved = 0;
  for (const pb::Sample& sample : profile.sample()) {
    const double cost =
        sample.value_size() > 0 ? std::abs(static_cast<double>(sample.value(0))) : 0;
    all += cost;
    if (sample.location_id_size() > 0 && locations.contains(sample.location_id(0))) moved += cost;
  }
  return all == 0 ? 0 : moved / all;
}

std::vector<std::string> warnings_for(const pb::Profile& profile, const Query& query,
                                      std::string_view type, const Texts& refs) {
  std::vector<std::string> warnings;
  if (refs.size() > 1) {
    warnings.push_back(
        fmt::format("this range mixes {} builds ({}), whose lines may differ; narrow it to one "
                    "with the label {}",
                    refs.size(), listed(refs), kRefLabel));
  }
  if (const double share = truncated_share(profile); share > 0) {
    warnings.push_back(fmt::format(
        "the server truncated this profile, and moved {}% of its cost to the function `other`, so "
        "self and line costs are too low; choose a shorter range, or more labels",
        share < 0.001 ? "under 0.1" : fmt::format("{:.1f}", 100 * share)));
  }
  const std::string_view sampled = sample_type_of(type);
  if (sampled.starts_with("inuse_") || sampled.starts_with("goroutine") ||
      sampled.starts_with("live")) {
    warnings.push_back(
        fmt::format("{} is added up over all snapshots and instances in the range, so only its "
                    "shares have a meaning",
                    printable(sampled)));
  }
  if (query.start < now() - kUsualLookback)
    warnings.emplace_back(
        "most servers look back only 7 days, so the start of this range may be missing");
  return warnings;
}

}  // namespace

std::filesystem::path download(const std::string& text, const Client& client) {
  const Query query = Query::parse(text, now());
  if (query.service.empty() && query.matchers.empty()) {
    const std::vector<std::string> services = client.labels(query, "service_name");
    if (services.empty()) throw no_data(query, client);
    throw bad_input("name a service after pyroscope:; in this range there are " +
                    listed({services.begin(), services.end()}));
  }
  std::vector<Client::Labels> series = client.series(query, {kTypeLabel, kRefLabel, kRootLabel});
  if (series.empty()) throw no_data(query, client);
  const auto values_of = [&](std::string_view name) {
    Texts values;
    for (Client::Labels& labels : series) values.insert(labels[std::string(name)]);
    return values;
  };
  const std::string type = choose_type(values_of(kTypeLabel), query.type);
  std::erase_if(series,
                [&](Client::Labels& labels) { return labels[std::string(kTypeLabel)] != type; });

  pb::Profile profile;
  if (!profile.ParseFromString(client.merged_profile(query, type)))
    throw bad_input("Pyroscope's reply is not a profile");
  if (profile.sample_size() == 0) throw no_data(query, client);
  const auto add_comment = [&](std::string_view kind, const std::string& content) {
    profile.add_comment(profile.string_table_size());
    profile.add_string_table(std::string(kind) + content);
  };
  add_comment(kPyroscopeComment,
              fmt::format("{}{} {}", type, query.selector(), query.range_text()));
  const Texts refs = values_of(kRefLabel);
  const Texts roots = values_of(kRootLabel);
  if (refs.size() == 1 && !refs.contains("")) add_comment(kGitRefComment, *refs.begin());
  if (roots.size() == 1 && !roots.contains("")) add_comment(kSourceRootComment, *roots.begin());
  for (const std::string& warning : warnings_for(profile, query, type, refs))
    add_comment(kWarningComment, warning);
  // The server makes the period up, and gives the end of the range as its time.
  profile.set_period(0);
  profile.set_time_nanos(std::chrono::nanoseconds(query.start.time_since_epoch()).count());
  profile.set_duration_nanos(std::chrono::nanoseconds(query.end - query.start).count());

  const std::filesystem::path path =
      download_path(download_folder(),
                    fmt::format("{}-{}", query.service.empty() ? "pyroscope" : query.service,
                                sample_type_of(type)),
                    false);
  PendingFile file(path);
  file.write(profile.SerializeAsString());
  file.commit();
  return mark_as_download(path);
}

}  // namespace emberline::pyroscope
