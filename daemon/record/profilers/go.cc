#include <algorithm>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/io/decimal.h"
#include "daemon/record/part_runner.h"
#include "daemon/record/profilers.h"
#include "daemon/record/runtime.h"

namespace emberline::record {
namespace {

bool has_go_flag(const Words& command, const std::string& name) {
  const Regex flag("--?(test\\.)?" + name + "(=.*)?", "");
  return std::ranges::any_of(command, [&](const auto& word) { return flag.matches_whole(word); });
}

/// Go runs a benchmark for a fixed time. Faster code just runs more often, so a comparison would
/// show no gain. A trial run therefore finds the slowest benchmark's number of iterations.
std::optional<std::int64_t> find_iterations(Session& session) {
  session.say("a trial run finds the number of iterations, so that later runs can be compared");
  const Session::Answer trial = session.ask(session.command);
  const Regex result(R"(\s(\d+)\t\s*[\d.]+ \S+/\S+)", "");
  std::optional<std::int64_t> fewest;
  for (const std::string_view line : split(trial.output, '\n')) {
    const auto count = parse_integer(result.fill(line, R"(\1)").value_or(""));
    if (count) fewest = std::min(*count, fewest.value_or(*count));
  }
  return trial.succeeded ? fewest : std::nullopt;
}

/// Without `-o`, Go links a test without symbols, and it could not be disassembled. Before 1.21
/// that flag refuses several packages.
bool can_keep_symbols(const Session& session) {
  if (session.keep_programs_in.empty() || has_go_flag(session.command, "o")) return false;
  const std::string version = session.ask({session.command.front(), "env", "GOVERSION"}).output;
  return Regex(R"(go1\.(2[1-9]|[3-9]\d))", "").found_in(version);
}

void run_go_test(Session& session, const Words& flags) {
  Words& command = session.command;
  const std::size_t test = subcommand_in(command, {"test"});
  if (test == command.size())
    throw bad_field("profiler", "Go's own profiler can record only `go test`");
  const auto add = [&](const std::string& flag) {
    command.insert(command.begin() + std::ptrdiff_t(test) + 1, flag);
  };
  if (has_go_flag(command, "bench") && !has_go_flag(command, "benchtime")) {
    if (const auto iterations = find_iterations(session)) {
      add("-benchtime=" + std::to_string(*iterations) + "x");
      session.repeat = command;
    }
  }
  if (can_keep_symbols(session)) add(platform::kIsWindows ? "-o=NUL" : "-o=/dev/null");
  run_wrapped(session, {.after = flags, .keep_programs_in = session.keep_programs_in.string()});
  if (session.ending.interrupted)
    throw bad_input("Go writes a profile only when a test ends by itself, so nothing was recorded");
}

}  // namespace

void start_go(Session& session) { run_go_test(session, {"-test.cpuprofile={part}.pb.gz"}); }

void start_go_block(Session& session) { run_go_test(session, {"-test.blockprofile={part}.pb.gz"}); }

void start_go_mutex(Session& session) { run_go_test(session, {"-test.mutexprofile={part}.pb.gz"}); }

void start_go_memory(Session& session) {
  run_go_test(session, {"-test.memprofile={part}.pb.gz", "-test.memprofilerate=4096"});
}

}  // namespace emberline::record
