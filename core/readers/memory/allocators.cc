#include "core/readers/memory/allocators.h"

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/model/bare_name.h"

namespace emberline {
namespace {

/// Matches whole names without their parameters, as `Metadata::drop_frames` does.
constexpr const char* kAllocatorFunctions =
    // C's functions, under the prefixes that allocators and their hooks give them.
    R"((__libc_|__GI___libc_|je_|_rjem_(je_)?|tc_|mi_|os::|moz_x|replace_|Allocator<.*>::)?)"
    R"((malloc|calloc|realloc|reallocarray|p?valloc|(posix_)?memalign|aligned_alloc|[mr]allocx))"
    R"((_hook|_default)?)"
    // C++
    R"(|operator new(\[\])?|_Zn[wa][mjy].*|std::.*::_M_allocate)"
    R"(|(std|__gnu_cxx)::(__1::)?(__)?(new_allocator|allocator|allocator_traits)(<.*>)?::allocate)"
    // Rust
    R"(|(__rustc::)?__r(ust|dl|g)_(alloc|alloc_zeroed|realloc)|alloc::alloc::.*)"
    R"(|<(alloc::alloc::Global|dhat::Alloc) as .*)"
    // The code that takes the stack, in jemalloc and in Firefox.
    R"(|(je_|_rjem_je_)?prof_(backtrace(_impl)?|tctx_create)|mozilla::profiler::AllocCallback)";

constexpr const char* kAllocatorLibraries =
    R"(^(libjemalloc|libtcmalloc|libmimalloc|libheaptrack_|vgpreload_(dhat|massif)))";

}  // namespace

bool AllocatorFrames::is_allocator(LocationId location) {
  static const Regex kFunctions(kAllocatorFunctions, "");
  static const Regex kLibraries(kAllocatorLibraries, "");
  const Symbols& symbols = out_.symbols().symbols();
  verdicts_.resize(symbols.locations.size());
  if (verdicts_[location] == Verdict::unknown) {
    const Location& code = symbols.locations[location];
    const bool matches =
        kFunctions.matches_whole(
            bare_name(symbols.strings[symbols.function_of(code.frames.front()).name])) ||
        kLibraries.found_in(base_name(symbols.strings[symbols.mappings[code.mapping].file]));
    verdicts_[location] = matches ? Verdict::allocator : Verdict::other;
  }
  return verdicts_[location] == Verdict::allocator;
}

StackId AllocatorFrames::strip(StackId stack) {
  // No allocator is this deep, and a bound keeps the work for a sample small.
  constexpr int kMostFrames = 64;
  const StackBuilder& stacks = out_.stacks();
  StackId rest = stack;
  for (int i = 0; i < kMostFrames && rest != StackId::empty; ++i, rest = stacks.caller(rest)) {
    if (!is_allocator(stacks.location(rest))) return rest;
  }
  return stack;
}

void AllocatorFrames::strip_all() {
  for (StackId& stack : out_.samples().stack) stack = strip(stack);
  out_.metadata().drop_frames = kAllocatorFunctions;
}

}  // namespace emberline
