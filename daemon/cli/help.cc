#include "daemon/cli/help.h"

#include <utility>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/view/view.h"
#include "daemon/record/profilers.h"
#include "protocol/describe.h"

namespace emberline {
namespace {

constexpr std::string_view kIntroduction = R"(Emberline shows where a program spends time or memory.

Usage: emberline [COMMAND] [OPTIONS] PROFILE...
       emberline record [OPTIONS] -- PROGRAM [ARGUMENTS...]

A PROFILE is a file, a URL, or - for standard input. Several are merged. It may also be a query
of the server in PYROSCOPE_URL, such as 'pyroscope:checkout{env="prod"}?type=cpu&from=now-1h'.

Commands
  record         Run a program under a profiler, save its profile, and print its hottest lines
  summary        Your hottest lines with their code, and the hot path (the default command)
  check          Fail if the profiles are slower than --baseline, beyond noise
  top            The functions, heaviest first
  list REGEX     The source of the matching functions, with each line's cost
  disasm REGEX   The machine code of the matching functions, with each instruction's cost
  peek REGEX     The callers and callees of the matching functions
  tree           The callers and callees of the heaviest functions
  graph          The nodes and edges of the trimmed call graph
  leaks          The lines whose memory keeps growing, over three or more heap profiles of one
                 process, a URL that is fetched at intervals, or one file of heaptrack
  tags           The cost of each label's values
  traces         Each sample's stack
  raw            The samples, locations and mappings
  info           Metrics, time, duration, period, comments and mappings
  export         Write the view in another format
  serve          Be the daemon: JSON-RPC and LSP on standard input and output (also --stdio)
  mcp            Serve tools for coding agents, by the Model Context Protocol

Examples
  emberline record -- npm test
  emberline cpu.pb.gz
  emberline check --baseline before.pb.gz after.pb.gz
  emberline top -lines -nodecount=10 -focus=Parse cpu.pb.gz
  emberline list 'index\.distance' cpu.pb.gz
  emberline top -diff_base=before.pb.gz after.pb.gz
  emberline top -seconds=10 http://localhost:6060/debug/pprof/profile
  emberline leaks -interval=60 'http://localhost:6060/debug/pprof/heap?gc=1'
  emberline export -o flame.svg -alloc_space heap.pb.gz

Options are pprof's, in its spelling or this one: -show_from=x, --show-from x.
A switch takes a value only after =, as in --trim=false.

)";

constexpr std::string_view kOtherOptions = R"(Comparing
  --baseline PROFILE     Show the change from PROFILE; may be repeated, or be a folder. Each file
                         of either side is one run, and a side is the mean of its runs
  --as-runs              Without a baseline: show the mean of the profiles, and not their sum
  --budget NAME=LIMIT    For check: the most that a function may cost with its callees, as growth
                         (+20%), a share (15%) or an amount (200ms); may be repeated
  --diff-base PROFILE    Like --baseline, but as in pprof each side is the sum of its files
  --base PROFILE         Subtract PROFILE; may be repeated
  --normalize            First scale to the base's total

Trimming
  --node-count N         The most rows; 0 is all (default: 80 in tree, graph and dot, and 10 in
                         summary, check and leaks)
  --node-fraction F      Leave out rows whose total is under this share (default 0.005)
  --edge-fraction F      Leave out calls under this share (default 0.001)
  --trim=false           Leave out nothing
  --call-tree            In a graph, one node for each call path
  --cum, --flat          Sort by total, or by self (default)

Reading
  --seconds N            How long a server should profile
  --timeout N            How many seconds to wait for it
  --series               The profiles are snapshots of one heap, in time; do not merge them
  --snapshots N          For a series from a URL: how often to fetch it (default 6)
  --interval N           And how many seconds apart (default 10)
  --demangle MODE        simple (default), templates, full or none
  --symbolize MODE       none for names as they are stored; or demangle=MODE
  --all-frames           Ignore the profile's own drop_frames
  --add-comment TEXT     Add a comment to the profile
  --binaries PATH        A program, library or debug file, or a folder of them; may be repeated.
                         A program may also stand before the first PROFILE
  --tools FOLDERS        Where to look first for perf, llvm-symbolizer, addr2line and objdump,
                         separated by commas
  --tool-timeout N       End a tool that prints nothing for N seconds (default 120)
  --run-tools=false      Start no other program
  --source-path FOLDERS  Where else to look for source, separated by :
  --trim-path PREFIXES   What to take off recorded paths, separated by :
  --path-mapping FROM=TO Replace the start of recorded paths; may be repeated
  --revision REV         The Git revision that the profile was recorded from (default: look for it)
  --base-revision REV    The same for the baseline
  --just-recorded        The profile was just recorded from the files on disk, so look no further
  --memory-limit SIZE    For one load (default: half of the machine's, or of the container's)
  --inflate-limit SIZE   For one compressed file (default 32GB)

Writing
  --json                 Print the result of the protocol's method
  --output FILE, -o FILE Write to FILE, whole or not at all
  --format FORMAT        For export: pprof, topproto, folded, speedscope, callgrind, dot, svg or
                         weblist (default: by FILE's ending). For summary and check: text or
                         markdown. For check also github, which adds annotations and a job summary
  --pattern REGEX        For weblist: the functions to list
  --intel-syntax         For disasm: Intel's syntax instead of AT&T's
  --width PIXELS         For svg
  --compact-labels       Print a shorter heading
  --color WHEN           auto (default: on a terminal, unless NO_COLOR is set), always or never

Recording
  --output FILE, -o FILE Where to save the profile (default: among the newest 30, in --recordings)
  --pid PID              Attach to a running process, for --seconds N or until Ctrl+C
  --repeat N             Record N runs, for a comparison. --output then names a folder
  --measure WHAT         cpu (default), waiting or memory
{}  --name NAME            Without --output, the start of the file's name
  --recordings FOLDER    Without --output, where to keep it (default: in the user's cache)
  --result FILE          Also write what --json prints to FILE
  --end-with PID         End the run, and keep nothing, if this process ends first
  record exits with the program's status, or with 1 if nothing was recorded.

pprof's way to name a report works too: --top, --text, --tree, --tags, --traces, --raw, --comments,
--peek REGEX, --list REGEX, --disasm REGEX, --weblist REGEX,
--proto, --topproto, --callgrind, --dot, --svg.

The daemon
  --cache-size SIZE      For cached results (default 64MB), or twice the open profiles if more
  --workspace FOLDER     For mcp: whose source may be shown (default: this folder); may be repeated
  --log-level LEVEL      debug, info (default), warn, error or off; logs go to standard error

  --help, -h, --version

Exit status: 0 on success, 1 for an input that cannot be used, 2 for bad usage, and 3 if check
finds a regression.
)";

std::string_view value_name(FieldKind kind) {
  switch (kind) {
    case FieldKind::flag:
      return "";
    case FieldKind::number:
      return "N";
    case FieldKind::choice:
      return "WHAT";
    case FieldKind::pattern:
    case FieldKind::patterns:
      return "REGEX";
    case FieldKind::label_filter:
    case FieldKind::label_filters:
      return "FILTER";
    case FieldKind::label_keys:
      return "KEYS";
    case FieldKind::group_rules:
      return "REGEX[->NAME]";
    case FieldKind::row_filters:
      return "'ACTION PART=VALUE...'";
    case FieldKind::time_range:
      return "START:END";
    case FieldKind::moment:
      return "TIME";
    case FieldKind::threads:
      return "THREAD";
    case FieldKind::metric:
      return "NAME";
    case FieldKind::unit:
      return "UNIT";
  }
  return "";
}

/// An option, and its description in a second column that wraps.
std::string option_lines(const std::string& option, std::string_view description) {
  constexpr std::size_t kIndent = 24;
  constexpr std::size_t kWidth = 100;
  std::string done;
  std::string line = fmt::format("{:{}}", "  " + std::string(trim(option)), kIndent);
  const auto wrap = [&] { done += std::exchange(line, std::string(kIndent, ' ')) + "\n"; };
  if (line.size() > kIndent) wrap();
  for (const std::string_view word : split(description, ' ')) {
    if (line.size() + 1 + word.size() > kWidth) wrap();
    line.append(" ").append(word);
  }
  return done + line + "\n";
}

}  // namespace

std::string help_text() {
  std::string text(kIntroduction);
  for (const std::string_view section : kViewSections) {
    text.append(section).append("\n");
    for_each_view_field([&](std::string_view name, auto /*member*/, const FieldInfo& info) {
      if (info.section != section) return;
      text += option_lines(fmt::format("{} {}", option_name(name), value_name(info.kind)),
                           info.help.empty() ? info.label : info.help);
    });
    text += "\n";
  }
  const std::string profilers =
      "Do not work it out, but use one of " + join(record::profiler_choices(), ", ");
  return text + fmt::format(kOtherOptions, option_lines("--profiler NAME", profilers));
}

}  // namespace emberline
