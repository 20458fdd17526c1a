#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "core/history/evidence.h"
#include "core/history/outline.h"
#include "core/history/text_identity.h"

// Checks a text against what a profile says about it. In the text that was recorded:
//  - each sampled line is code, and not a blank or a comment;
//  - it lies under its function's name;
//  - a function's start line declares it;
//  - a caller's line names its callee.
// Macros, generated functions and calls through pointers break these rules now and then, so no
// single miss counts against a text unless it is of a kind that a compiler never causes.
namespace emberline {

/// How many of the rules hold, weighted by how unlikely each is to hold by chance. It only ranks
/// texts, and is 0 if the text spells none of the names. `shift` is added to all recorded lines.
int support_for(const FileEvidence& evidence, const Outline& outline, std::int32_t shift = 0);

/// The support of a text that has the compiler's checksum.
inline constexpr int kProven = INT32_MAX;

/// Where one function's recorded lines lie in a text.
struct FunctionFit {
  enum class Kind {
    /// On the lines that were recorded.
    exact,
    /// `shift` lines further down, as far as can be told.
    approximate,
    /// The evidence is against every place, so its lines get no costs.
    unknown,
  };
  Kind kind = Kind::exact;
  std::int32_t shift = 0;
  /// Recorded lines that cannot be placed, although the others can.
  std::set<std::int32_t> left_out;

  /// The line of the text for a recorded line, or 0 if there is none.
  std::int32_t place(std::int32_t line) const;
};

struct Fit {
  enum class Verdict {
    /// The text spells none of the functions' names, so nothing speaks for it or against it.
    no_evidence,
    /// The code has changed: some function is not where the profile has it.
    contradicted,
    /// There are misses, but only of the kinds that the recorded text has too.
    good,
    flawless,
  };
  Verdict verdict = Verdict::no_evidence;
  int support = 0;
  /// Has only the functions that do not fit exactly.
  std::map<FunctionId, FunctionFit> misfits;

  bool fits() const { return verdict >= Verdict::good; }
  const FunctionFit& of(FunctionId function) const;
};

/// Judges a text, and looks in it for the functions that are not in their place. The ending of
/// `path` tells the language. A known `identity` overrules the rules above.
Fit judge_text(const FileEvidence& evidence, const Outline& outline, std::string_view path,
               TextIdentity identity = TextIdentity::unknown);

/// The line that declares a function, given where it fits. It is 0 if the text does not tell.
std::int32_t find_declaration(const FunctionEvidence& function, const FunctionFit& fit,
                              const Outline& outline);

}  // namespace emberline
