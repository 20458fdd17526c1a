#include "core/model/symbol_builder.h"

#include <algorithm>
#include <tuple>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/hash.h"
#include "core/base/intern_table.h"

namespace emberline {
namespace {

std::span<const Frame> frames_of(const Symbols& symbols, const Location& location) {
  return {&symbols.frames[location.frames.front()], location.frames.size()};
}

std::size_t hash_location(const Symbols& symbols, const Location& location) {
  std::size_t hash = hash_of(location.address, location.mapping);
  for (const Frame& f : frames_of(symbols, location)) {
    hash = hash_of(hash, f.function, f.file, f.line, f.column);
  }
  return hash;
}

bool same_location(const Symbols& symbols, const Location& a, const Location& b) {
  const auto parts = [](const Frame& f) {
    return std::tuple(f.function, f.file, f.line, f.column, f.flags);
  };
  return a.address == b.address && a.mapping == b.mapping &&
         std::ranges::equal(frames_of(symbols, a), frames_of(symbols, b), {}, parts, parts);
}

}  // namespace

struct SymbolBuilder::Indexes {
  boost::unordered_flat_map<std::uint32_t, MappingId> modules;
  InternTable<FunctionId> functions;
  InternTable<LocationId> locations;
};

SymbolBuilder::SymbolBuilder(Symbols& symbols)
    : symbols_(symbols), indexes_(std::make_unique<Indexes>()) {}
SymbolBuilder::~SymbolBuilder() = default;

MappingId SymbolBuilder::module(std::string_view file) {
  if (file.empty()) return MappingId::none;
  const StringId name = string(file);
  const auto [entry, is_new] = indexes_->modules.try_emplace(index_of(name));
  if (is_new) entry->second = mapping({.file = name, .has_functions = true});
  return entry->second;
}

FunctionId SymbolBuilder::function(const Function& f) {
  if (f == Function{}) return FunctionId::unknown;
  const FunctionId fresh{ids(symbols_.functions).last};
  const FunctionId id = indexes_->functions.find_or_add(
      fresh, index_of(f.name), [&] { return hash_of(f.name, f.file, f.start_line, f.system_name); },
      [&](FunctionId other) { return symbols_.functions[other] == f; });
  return id == fresh ? symbols_.functions.add(f) : id;
}

LocationId SymbolBuilder::location(std::span<const Frame> frames, MappingId mapping,
                                   std::uint64_t address) {
  static constexpr Frame kUnknown;
  if (frames.empty()) frames = {&kUnknown, 1};

  // The location is appended first and removed again if it is a duplicate, so that the index can
  // compare two stored locations by their ids.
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
  const Location& added = symbols_.locations[id];
  const LocationId known = indexes_->locations.find_or_add(
      id, index_of(frames.front().function), [&] { return hash_location(symbols_, added); },
      [&](LocationId other) { return same_location(symbols_, symbols_.locations[other], added); });
  if (known != id) {
    symbols_.locations.pop_back();
    symbols_.frames.resize(first);
  }
  return known;
}

LocationId SymbolBuilder::location(std::string_view name, std::string_view file,
                                   std::int32_t line) {
  const Frame frame{.function = function({.name = string(name), .file = string(file)}),
                    .line = line};
  return location({&frame, 1});
}

}  // namespace emberline
