#include "core/readers/dotnet/code_map.h"

#include <algorithm>

namespace emberline::dotnet {
namespace {

constexpr std::uint32_t kIsDynamic = 1;
constexpr std::uint32_t kIsJitted = 8;
/// Bits 7 to 9 of a method's flags are its tier. This one is for code that may never be optimized.
constexpr std::uint32_t kUnoptimizedTier = 1;

/// Returns the entry with the greatest address at or before `address` in the same process.
template <class T>
const std::pair<const InProcess, T>* at_or_before(const std::map<InProcess, T>& table,
                                                  InProcess address) {
  const auto after = table.upper_bound(address);
  if (after == table.begin() || std::prev(after)->first.first != address.first) return nullptr;
  return &*std::prev(after);
}

const Module* module_in(const std::map<InProcess, Module>& modules, InProcess id) {
  const auto found = modules.find(id);
  return found == modules.end() ? nullptr : &found->second;
}

}  // namespace

void CodeMap::read(Event& event) {
  const EventKind kind = event.type.kind;
  held_.add(event.payload.rest().size() + sizeof(Body) + sizeof(Compilations));
  if (kind == EventKind::method) read_method(event);
  if (kind == EventKind::il_map) read_il_map(event);
  if (kind == EventKind::module) read_module(event);
  if (kind == EventKind::native_mapping || kind == EventKind::native_symbol) read_native(event);
}

void CodeMap::read_method(Event& event) {
  ByteReader& in = event.payload;
  const std::uint64_t process = event.thread.process;
  const InProcess method{process, in.number<std::uint64_t>()};
  Body body{.module = {process, in.number<std::uint64_t>()}};
  const InProcess start{process, in.number<std::uint64_t>()};
  body.size = in.number<std::uint32_t>();
  body.token = in.number<std::uint32_t>();
  const auto flags = in.number<std::uint32_t>();
  if ((flags & kIsDynamic) != 0) body.token = 0;
  body.may_be_optimized = (flags >> 7 & 7) != kUnoptimizedTier;
  body.type = wide_text(in);
  body.name = wide_text(in);
  wide_text(in);  // The signature.
  in.bytes(2);
  const std::uint64_t version = event.type.version >= 2 ? in.number<std::uint64_t>() : 0;
  if ((flags & kIsJitted) != 0)
    compilations_[{method, event.type.is_rundown}].starts.emplace(version, start);
  bodies_[start] = std::move(body);
}

void CodeMap::read_il_map(Event& event) {
  ByteReader& in = event.payload;
  const InProcess method{event.thread.process, in.number<std::uint64_t>()};
  const auto version = in.number<std::uint64_t>();
  in.bytes(1);
  const auto count = in.number<std::uint16_t>();
  ByteReader il_offsets = in.part(count * sizeof(std::int32_t));
  std::vector<std::pair<std::uint32_t, std::uint32_t>> entries;
  while (!il_offsets.at_end()) {
    const auto il = il_offsets.number<std::int32_t>();
    const auto native = in.number<std::uint32_t>();
    // A negative offset marks a prolog, an epilog, or code of no statement.
    if (il >= 0) entries.emplace_back(native, il);
  }
  std::ranges::stable_sort(entries, {}, [](const auto& entry) { return entry.first; });
  compilations_[{method, event.type.is_rundown}].maps.emplace(version, std::move(entries));
}

void CodeMap::read_module(Event& event) {
  ByteReader& in = event.payload;
  const InProcess id{event.thread.process, in.number<std::uint64_t>()};
  in.bytes(16);
  Module module{wide_text(in)};
  if (event.type.version >= 2) {
    wide_text(in);
    in.bytes(2);
    const std::string_view pdb_id = in.bytes(16);
    in.bytes(4);  // The age.
    module.pdb_path = wide_text(in);
    if (!module.pdb_path.empty()) module.pdb_id = pdb_id;
  }
  assemblies_[id] = std::move(module);
}

/// Their numbers are varints, and their texts UTF-8 after a 16-bit length.
void CodeMap::read_native(Event& event) {
  ByteReader& in = event.payload;
  const std::uint64_t process = event.thread.process;
  const bool is_symbol = event.type.kind == EventKind::native_symbol;
  if (is_symbol) in.varint();  // The symbol's own id.
  const InProcess module{process, in.varint()};
  const InProcess start{process, in.varint()};
  const std::uint64_t last = in.varint();
  if (!is_symbol) in.varint();  // The offset in the file.
  std::string name(in.bytes(in.number<std::uint16_t>()));
  if (last < start.second) in.refuse();
  if (is_symbol) {
    symbols_[start] = {.size = last - start.second + 1,
                       .module = module,
                       .is_native = true,
                       .name = std::move(name)};
  } else {
    mappings_[start] = {last, module};
    binaries_[module] = {std::move(name)};
  }
}

void CodeMap::join_maps() {
  for (auto& [id, method] : compilations_) join(method);
  compilations_.clear();
}

/// A body takes the map of its own code version. Before .NET 7 all maps may claim version 0, and
/// they then go by their order. Where the counts differ, no map is better than a wrong one.
void CodeMap::join(Compilations& method) {
  const auto pair_up = [&](auto starts, auto maps) {
    if (std::distance(starts.first, starts.second) != std::distance(maps.first, maps.second))
      return;
    for (; starts.first != starts.second; ++starts.first, ++maps.first)
      bodies_[starts.first->second].il_map = std::move(maps.first->second);
  };
  auto& [starts, maps] = method;
  if (starts.size() == maps.size() && maps.count(0) == maps.size())
    return pair_up(std::pair(starts.begin(), starts.end()), maps.equal_range(0));
  for (auto body = starts.begin(); body != starts.end(); body = starts.upper_bound(body->first))
    pair_up(starts.equal_range(body->first), maps.equal_range(body->first));
}

CodeMap::Found CodeMap::find(InProcess address) const {
  const Found own = find_in_process(address);
  // The kernel's code may be listed once, as that of process 0.
  return own.body != nullptr || own.module != nullptr ? own : find_in_process({0, address.second});
}

CodeMap::Found CodeMap::find_in_process(InProcess address) const {
  for (const auto* table : {&bodies_, &symbols_}) {
    const auto* const entry = at_or_before(*table, address);
    if (entry == nullptr) continue;
    const auto& [start, body] = *entry;
    const std::uint64_t offset = address.second - start.second;
    if (offset >= body.size) continue;
    Found found{&body, module_in(body.is_native ? binaries_ : assemblies_, body.module)};
    if (!body.il_map) return found;
    const auto after = std::ranges::upper_bound(
        *body.il_map, offset, {}, [](const auto& pair) -> std::uint64_t { return pair.first; });
    if (after != body.il_map->begin()) found.il_offset = std::prev(after)->second;
    return found;
  }
  const auto* const mapping = at_or_before(mappings_, address);
  if (mapping == nullptr || address.second > mapping->second.last) return {};
  return {.module = module_in(binaries_, mapping->second.module)};
}

}  // namespace emberline::dotnet
