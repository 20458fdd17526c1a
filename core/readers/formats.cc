#include "core/readers/formats.h"

#include <array>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/readers/legacy/legacy.h"
#include "core/readers/pprof/pprof.h"

namespace emberline {
namespace {

/// How much of a file recognition may look at.
constexpr std::size_t kHead = std::size_t{64} << 10;

struct Format {
  std::string_view name;
  bool (*recognises)(std::string_view head);
  void (*read)(ReadContext&);
};

/// Tried in order, so the weakest test comes last.
constexpr std::array kFormats{
    Format{"gperftools CPU", is_gperftools_cpu, read_gperftools_cpu},
    Format{"pprof text", is_legacy_text, read_legacy_text},
    Format{"pprof", is_pprof, read_pprof},
};

std::unique_ptr<Input> unwrap(SourcePtr source, const Limits& limits, const std::stop_token& stop) {
  auto in = std::make_unique<Input>(std::move(source), stop);
  if (!in->peek(2).starts_with("\x1f\x8b")) return in;
  return std::make_unique<Input>(read_ahead(gunzip(std::move(in), limits.inflated_size)), stop);
}

}  // namespace

Profile read_profile(SourcePtr source, const std::filesystem::path& path, Warnings& warnings,
                     const Limits& limits, const std::stop_token& stop) {
  const std::unique_ptr<Input> in = unwrap(std::move(source), limits, stop);
  const std::string_view head = in->peek(kHead).substr(0, kHead);
  for (const Format& format : kFormats) {
    if (!format.recognises(head)) continue;
    ProfileBuilder out(limits);
    out.metadata().format = format.name;
    ReadContext context{*in, out, warnings, path, stop};
    format.read(context);
    if (!in->damage().empty()) warnings.note(in->damage() + "; samples may be missing");
    return std::move(out).finish();
  }
  if (!in->damage().empty()) throw bad_input(in->damage());
  if (head.empty()) throw bad_input("it is empty; the profiler may not have finished writing it");
  throw bad_input("it is not a profile in a known format; it starts with " + quoted_excerpt(head));
}

}  // namespace emberline
