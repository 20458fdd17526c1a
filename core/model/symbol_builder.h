#pragma once
#include <memory>
#include <span>
#include <string_view>

#include "core/model/profile.h"

namespace emberline {

/// Adds entries to a `Symbols`, which must outlive the builder. Equal functions get one id, and so
/// do equal locations, but only among those added through the same builder.
class SymbolBuilder {
 public:
  explicit SymbolBuilder(Symbols& symbols);
  ~SymbolBuilder();
  SymbolBuilder(const SymbolBuilder&) = delete;
  SymbolBuilder& operator=(const SymbolBuilder&) = delete;

  StringId string(std::string_view text) { return symbols_.strings.intern(text); }
  /// Interns `text_at(0)` to `text_at(count - 1)` and returns their ids. For a large table of
  /// strings this is faster than calling `string` for each.
  template <class TextAt>
  std::vector<StringId> strings(std::size_t count, const TextAt& text_at) {
    // In a large pool each look-up is a cache miss, so its memory is prefetched well ahead.
    constexpr std::size_t kAhead = 16;
    symbols_.strings.reserve(count);
    std::vector<StringId> added(count);
    for (std::size_t i = 0; i < count; ++i) {
      if (i + kAhead < count) symbols_.strings.prefetch(text_at(i + kAhead));
      added[i] = string(text_at(i));
    }
    return added;
  }
  /// Always adds a new mapping, even if an equal one exists.
  MappingId mapping(const Mapping& mapping) { return symbols_.mappings.add(mapping); }
  /// Returns the mapping for a module that is known only by its path or name. The same text gives
  /// the same id, and empty text gives `MappingId::none`.
  MappingId module(std::string_view file);
  FunctionId function(const Function& function);
  /// Changes a function's name. No function may be added afterwards.
  void rename(FunctionId id, std::string_view name) { symbols_.functions[id].name = string(name); }
  /// Returns the location with these frames, which are given outermost first. With no frames, the
  /// location gets one frame of `FunctionId::unknown`. A negative line or column becomes 0.
  LocationId location(std::span<const Frame> frames, MappingId mapping = MappingId::none,
                      std::uint64_t address = 0);
  /// A shorthand for the usual location: one frame, which lies in its function's own file.
  LocationId location(std::string_view name, std::string_view file = {}, std::int32_t line = 0);

  const Symbols& symbols() const { return symbols_; }

 private:
  struct Indexes;
  Symbols& symbols_;
  std::unique_ptr<Indexes> indexes_;
};

}  // namespace emberline
