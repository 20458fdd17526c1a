#include "core/model/symbol_builder.h"

#include <algorithm>
#include <tuple>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "core/base/hash.h"

namespace emberline {
namespace {

struct FunctionHash {
  std::size_t operator()(const Function& f) const {
    return hash_of(f.name, f.file, f.start_line, f.system_name);
  }
};

/// Hashes and compares locations by what their rows hold.
struct ByContent {
  const Symbols* symbols;

  std::span<const Frame> frames(const Location& location) const {
    return {&symbols->frames[location.frames.front()], location.frames.size()};
  }
  std::size_t operator()(LocationId id) const {
    const Location& location = symbols->locations[id];
    std::size_t hash = hash_of(location.address, location.mapping);
    for (const Frame& f : frames(location))
      hash = hash_of(hash, f.function, f.file, f.line, f.column);
    return hash;
  }
  bool operator()(LocationId left, LocationId right) const {
    const Location& a = symbols->locations[left];
    const Location& b = symbols->locations[right];
    const auto parts = [](const Frame& f) {
      return std::tuple(f.function, f.file, f.line, f.column, f.flags);
    };
    return a.address == b.address && a.mapping == b.mapping &&
           std::ranges::equal(frames(a), frames(b), {}, parts, parts);
  }
};

}  // namespace

struct SymbolBuilder::Indexes {
  explicit Indexes(const Symbols& symbols)
      : locations(0, ByContent{&symbols}, ByContent{&symbols}) {}

  boost::unordered_flat_map<std::uint32_t, MappingId> modules;
  boost::unordered_flat_map<Function, FunctionId, FunctionHash> functions{
      {{}, FunctionId::unknown}};
  boost::unordered_flat_set<LocationId, ByContent, ByContent> locations;
};

SymbolBuilder::SymbolBuilder(Symbols& symbols)
    : symbols_(symbols), indexes_(std::make_unique<Indexes>(symbols)) {}
SymbolBuilder::~SymbolBuilder() = default;

MappingId SymbolBuilder::module(std::string_view file) {
  if (file.empty()) return MappingId::none;
  const StringId name = string(file);
  const auto [entry, is_new] = indexes_->modules.try_emplace(row(name));
  if (is_new) entry->second = mapping({.file = name, .has_functions = true});
  return entry->second;
}

FunctionId SymbolBuilder::function(const Function& function) {
  const auto [entry, is_new] = indexes_->functions.try_emplace(function);
  if (is_new) entry->second = symbols_.functions.add(function);
  return entry->second;
}

LocationId SymbolBuilder::location(std::span<const Frame> frames, MappingId mapping,
                                   std::uint64_t address) {
  static constexpr Frame kUnknown;
  if (frames.empty()) frames = {&kUnknown, 1};

  // Added on trial, so that the index needs only ids.
  const auto first = static_cast<std::uint32_t>(symbols_.frames.size());
  const auto last = first + static_cast<std::uint32_t>(frames.size());
  const LocationId id = symbols_.locations.add({address, mapping, {first, last}});
  for (Frame frame : frames) {
    if (frame.file == StringId::empty) frame.file = symbols_.functions[frame.function].file;
    frame.line = std::max(frame.line, 0);
    frame.column = std::max(frame.column, 0);
    frame.location = id;
    symbols_.frames.add(frame);
  }
  const auto [entry, is_new] = indexes_->locations.insert(id);
  if (!is_new) {
    symbols_.locations.pop_back();
    symbols_.frames.resize(first);
  }
  return *entry;
}

LocationId SymbolBuilder::location(std::string_view name, std::string_view file,
                                   std::int32_t line) {
  const Frame frame{.function = function({.name = string(name), .file = string(file)}),
                    .line = line};
  return location({&frame, 1});
}

}  // namespace emberline
