#include "daemon/cli/invocation.h"

namespace emberline {

const std::string_view kHelp = R"(Emberline shows where a program spends time or memory.

Usage: emberline COMMAND [OPTIONS] PROFILE...

A PROFILE is a file, a URL, or - for standard input. Several are merged.

Commands
  top            The functions, heaviest first
  list REGEX     The source of the matching functions, with each line's cost
  disasm REGEX   The machine code of the matching functions, with each instruction's cost
  peek REGEX     The callers and callees of the matching functions
  tree           The callers and callees of the heaviest functions
  graph          The nodes and edges of the trimmed call graph
  tags           The cost of each label's values
  traces         Each sample's stack
  raw            The samples, locations and mappings
  info           Metrics, time, duration, period, comments and mappings
  export         Write the view in another format
  serve          Be the daemon: JSON-RPC and LSP on standard input and output (also --stdio)

Examples
  emberline top cpu.pb.gz
  emberline top -lines -nodecount=10 -focus=Parse cpu.pb.gz
  emberline list 'index\.distance' cpu.pb.gz
  emberline top -diff_base=before.pb.gz after.pb.gz
  emberline top -seconds=10 http://localhost:6060/debug/pprof/profile
  emberline export -o flame.svg -alloc_space heap.pb.gz

Options are pprof's, in its spelling or this one: -show_from=x, --show-from x.
A switch takes a value only after =, as in --trim=false.

What to show
  --sample-index NAME    The metric, by name or from 0 (also --metric). Short forms: --inuse-space,
                         --inuse-objects, --alloc-space, --alloc-objects, --contentions,
                         --total-delay, --mean-delay
  --granularity G        One row for each of: --functions (default), --filefunctions, --files,
                         --lines, --addresses
  --no-inlines           Charge inlined code to the function that it is in
  --show-columns         Tell columns of one line apart
  --mean                 Divide by the first metric
  --relative-percentages Take percentages of what the filters keep
  --native-frames        Show a managed runtime's own C frames

Filters on samples
  --focus REGEX          Keep only stacks through a match
  --also-focus REGEX     And through a match of this; may be repeated
  --ignore REGEX         Drop stacks through a match
  --tag-focus FILTER     Keep only samples with such a label: KEY=REGEX, or a range like bytes=1kb:
  --tag-ignore FILTER    Drop samples with such a label
  --time-range START:END Keep only this time, counted from the first sample: 1.5s:2s, 300ms:
  --threads THREAD       Keep only this thread, by name or id; may be repeated

Filters on frames and labels
  --hide REGEX           Hide matching frames, and charge their callers
  --show REGEX           Hide all other frames
  --show-from REGEX      Start stacks at their first match
  --prune-from REGEX     End stacks at their last match
  --tag-root KEYS        Add a frame for each of these labels at the root
  --tag-leaf KEYS        The same at the leaf
  --tag-show REGEX       Keep only the labels with such a key
  --tag-hide REGEX       Drop the labels with such a key

Transforms, which never change the total
  --only-my-code         Charge code outside this folder to its nearest caller inside
  --collapse REGEX       Charge all that a match calls to the match
  --groups REGEX[->NAME] Show matching frames as one group; may be repeated
  --group-by WHAT        Group by package or module
  --keep-entry           Show a group as the function through which it was entered
  --collapse-recursion R Collapse direct or all recursion
  --fold-percent N       Fold leaves under N percent into their callers
  --invert               Start stacks from their leaves

Comparing
  --diff-base PROFILE    Show the change from PROFILE; may be repeated
  --base PROFILE         Subtract PROFILE; may be repeated
  --base-range START:END Show the change from this time to --time-range
  --normalize            First scale to the base's total
  --drop-negative        Leave out rows that shrank
  --keep-unchanged       List rows that cancel exactly

Trimming
  --node-count N         The most rows; 0 is all (default: 80 in tree, graph and dot)
  --node-fraction F      Leave out rows whose total is under this share (default 0.005)
  --edge-fraction F      Leave out calls under this share (default 0.001)
  --trim=false           Leave out nothing
  --call-tree            In a graph, one node for each call path
  --cum, --flat          Sort by total, or by self (default)

Reading
  --seconds N            How long a server should profile
  --timeout N            How many seconds to wait for it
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
  --memory-limit SIZE    For one load (default: half of the machine's or container's)
  --inflate-limit SIZE   For one compressed file (default 32GB)

Writing
  --json                 Print the result of the protocol's method
  --output FILE, -o FILE Write to FILE, whole or not at all
  --format FORMAT        For export: pprof, topproto, folded, speedscope, callgrind, dot, svg or
                         weblist (default: by FILE's ending)
  --pattern REGEX        For weblist: the functions to list
  --intel-syntax         For disasm: Intel's syntax instead of AT&T's
  --width PIXELS         For svg
  --unit UNIT            Print values in ms, MB and so on; auto picks one for each value
  --divide-by N          Divide printed values by N
  --compact-labels       Print a shorter heading
  --color WHEN           auto (default: on a terminal, unless NO_COLOR is set), always or never

pprof's way to name a report works too: --top, --text, --tree, --tags, --traces, --raw, --comments,
--peek REGEX, --list REGEX, --disasm REGEX, --weblist REGEX,
--proto, --topproto, --callgrind, --dot, --svg.

The daemon
  --cache-size SIZE      For cached results (default 64MB), or twice the open profiles if more
  --log-level LEVEL      debug, info (default), warn, error or off; logs go to standard error

  --help, -h, --version

Exit status: 0 on success, 1 for an input that cannot be used, 2 for bad usage.
)";

}  // namespace emberline
