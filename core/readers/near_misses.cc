#include "core/readers/near_misses.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace emberline {
namespace {

using namespace std::string_view_literals;

struct NearMiss {
  /// What the file starts with, after any white space.
  std::string_view start;
  /// Text that must also occur in the first 4 KiB. Empty if `start` is enough.
  std::string_view contains;
  std::string_view message;
};

constexpr std::string_view kProgram =
    "it is a program, not a profile of one; record it with a profiler such as `perf record -g`, "
    "and give the program as a binary if the profile lacks symbols";
constexpr std::string_view kWebPage =
    "it is an HTML page, not a profile; if it was downloaded, the server sent an error, a login "
    "page or an index instead, so check the URL";
constexpr std::string_view kHtmlGraph =
    "it is a flame graph already drawn as HTML; save the stacks themselves, as with "
    "async-profiler's `-o collapsed` or `-o jfr`";
constexpr std::string_view kPerfData =
    "it is perf's binary data, which opens only as a plain, uncompressed file from a little-endian "
    "machine; unpack or save it, or turn it into text with `perf script -i perf.data -F +srcline "
    "--full-source-path > perf.txt`";

/// The first match wins. A file that starts with `<` is converted to lower case before it is
/// compared, so the entries for HTML and SVG must be in lower case.
constexpr std::array kNearMisses{
    NearMiss{"PERFILE2", "", kPerfData},
    NearMiss{"2ELIFREP", "", kPerfData},
    NearMiss{"\177ELF", "", kProgram},
    NearMiss{"MZ", "\0\0"sv, kProgram},
    NearMiss{"\xcf\xfa\xed\xfe", "", kProgram},
    NearMiss{"\xce\xfa\xed\xfe", "", kProgram},
    NearMiss{"\xca\xfe\xba\xbe", "", kProgram},
    NearMiss{"\0asm"sv, "", kProgram},
    NearMiss{"go 1.", " trace\0"sv,
             "it is a Go execution trace; take a profile from it with `go tool trace -pprof=sched "
             "FILE > sched.pprof`, or record one with `-cpuprofile`"},
    NearMiss{"Nettrace", "",
             "it is a .NET .nettrace; convert it with `dotnet-trace convert --format speedscope`"},
    NearMiss{"goroutine ", "]:",
             "it is a Go traceback, not a profile; fetch /debug/pprof/goroutine without `debug=2`"},
    NearMiss{"JAVA PROFILE 1.", "",
             "it is a Java heap dump, which holds objects and not stacks; record allocations with "
             "-XX:StartFlightRecording=settings=profile"},
    NearMiss{"v8-version,", "", "it is the log of `node --prof`; record with `node --cpu-prof`"},
    NearMiss{"gmon", "\0"sv, "it is gprof's gmon.out, which has no stacks; use `perf record -g`"},
    NearMiss{"memray\0"sv, "", "it is memray's own format; open it with memray's reporters"},
    NearMiss{"Count  Overhead File", "",
             "it is Julia's flat report, which has no stacks; print the tree with "
             "`Profile.print(format=:tree)`"},
    NearMiss{"7JL", "",
             "it is serialized Julia data; save the profile as .jlprof, or as the text of "
             "`Profile.print`"},
    NearMiss{"#", "# Overhead  ",
             "it is the output of `perf report`, which has no samples; save that of `perf script`"},
    NearMiss{"#", "# Children      Self",
             "it is the output of `perf report`, which has no samples; save that of `perf script`"},
    NearMiss{"", "ncalls  tottime  percall",
             "it is a report that pstats printed; save the data with `python -m cProfile -o FILE`"},
    NearMiss{"", "flat  flat%   sum%",
             "it is a report that pprof printed; open the profile that it was made from"},
    NearMiss{"version https://git-lfs", "",
             "it is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`"},
    NearMiss{"<", "<canvas", kHtmlGraph},
    NearMiss{"<", "async-profiler", kHtmlGraph},
    NearMiss{"<!doctype html", "", kWebPage},
    NearMiss{"<", "<html", kWebPage},
    NearMiss{"<", "<svg",
             "it is an SVG picture; if it is a flame graph, open the folded stacks or the profile "
             "that it was drawn from"},
    NearMiss{"<", "<body", kWebPage},
    NearMiss{
        "HTTP/", "",
        "it is an HTTP response with its headers; save only the body, as curl does without -i"},
    NearMiss{"\x89PNG", "", "it is a picture; open the profile that it was drawn from"},
    NearMiss{"%PDF-", "", "it is a PDF; open the profile that it was drawn from"},
    NearMiss{"\x28\xb5\x2f\xfd", "", "it is compressed with zstd; unpack it with `zstd -d`"},
    NearMiss{"\3757zXZ", "", "it is compressed with xz; unpack it with `xz -d`"},
    NearMiss{"BZh", "1AY&SY", "it is compressed with bzip2; unpack it with `bzip2 -d`"},
    NearMiss{"7z\xbc\xaf", "", "it is a 7-Zip archive; unpack it first"},
    NearMiss{"", "\0ustar"sv, "it is a tar archive; unpack it first"},
    NearMiss{"\x1f", "",
             "it is gzip data that was saved as text, as PowerShell's `>` does, and cannot be "
             "recovered; save it again with `curl -o` or -OutFile"},
};

/// Whether `head` looks like UTF-16 without a byte-order mark, where ASCII text has a zero in every
/// other byte.
bool is_bare_utf16(std::string_view head) {
  head = head.substr(0, 64);
  const std::size_t parity = head.starts_with('\0') ? 0 : 1;
  for (std::size_t i = 0; i < head.size(); ++i) {
    if ((head[i] == '\0') != (i % 2 == parity)) return false;
  }
  return head.size() >= 8;
}

}  // namespace

std::string_view near_miss(std::string_view head) {
  head = head.substr(0, 4096);
  if (is_bare_utf16(head)) {
    return "it is UTF-16 text without a byte-order mark; save it as UTF-8";
  }
  head = trim(head);
  const std::string text = head.starts_with('<') ? to_lower(head) : std::string(head);
  const auto found = std::ranges::find_if(kNearMisses, [&](const NearMiss& kind) {
    return text.starts_with(kind.start) && text.find(kind.contains) != npos;
  });
  return found == kNearMisses.end() ? "" : found->message;
}

}  // namespace emberline
