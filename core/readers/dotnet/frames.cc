#include "core/readers/dotnet/frames.h"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/text.h"
#include "core/readers/common/frames.h"
#include "core/readers/dotnet/csharp_names.h"
#include "core/readers/dotnet/pdb_search.h"

namespace emberline::dotnet {
namespace {

constexpr std::string_view kReleaseCaveat =
    "In a Release build, take a hot line to mean its loop or the lines next to it. .NET stops a "
    "thread only at certain points, and the cost of inlined code is on the line that calls it.";
constexpr std::string_view kDebugWarning =
    "its code is that of a Debug build, whose lines are exact but whose times are not those of "
    "optimized code; build with `-c Release`";

using native::PortablePdb;

class Frames {
 public:
  Frames(const std::vector<CodeMap::Found>& places, ReadContext& context) : context_(context) {
    std::vector<const Module*> assemblies;
    std::set<const Module*> listed;
    for (const auto& [body, module, il_offset] : places) {
      const bool has_il = body != nullptr && body->token != 0 && module != nullptr;
      if (has_il && listed.insert(module).second) assemblies.push_back(module);
    }
    // The first mapping counts as the program. It is the outermost assembly that is no part of
    // .NET.
    const auto program = std::ranges::find_if_not(assemblies, is_framework);
    if (program != assemblies.end()) mapping_of(*program);
    const auto pdbs = find_pdbs(assemblies, context);
    for (const CodeMap::Found& found : places) {
      if (found.body == nullptr || found.body->is_native || methods_.contains(found.body)) continue;
      const auto pdb = pdbs.find(found.module);
      add_method(found, pdb == pdbs.end() ? nullptr : &pdb->second);
    }
    if (is_optimized_) context.out.metadata().line_caveat = kReleaseCaveat;
    const bool has_times = std::ranges::count(context.out.metrics(), "cpu", &Metric::name) > 0;
    if (!homes_.empty() && !is_optimized_ && has_times)
      context.warnings.note(std::string(kDebugWarning));
  }

  LocationId location_of(const CodeMap::Found& found) {
    const MappingId mapping = mapping_of(found.module);
    if (found.body == nullptr) return symbols_.location({}, mapping);
    if (found.body->is_native) return intern_native_location(symbols_, {found.body->name}, mapping);
    const auto& [name, points] = methods_.at(found.body);
    const auto home = homes_.find({found.module, name});
    Frame frame{.file = !points.empty()        ? points[0].file
                        : home != homes_.end() ? home->second
                                               : StringId::empty};
    frame.function = symbols_.function({name, frame.file});
    if (!points.empty() && found.body->il_map) {
      // What comes before the first statement counts as a part of it.
      const auto after =
          std::ranges::upper_bound(points, found.il_offset.value_or(0), {}, &Point::il_offset);
      const Point& point =
          found.il_offset && after != points.begin() ? *std::prev(after) : points[0];
      frame.file = point.file;
      frame.line = point.line;
    }
    return symbols_.location({&frame, 1}, mapping);
  }

 private:
  struct Point {
    std::uint32_t il_offset = 0;
    std::int32_t line = 0;
    StringId file{};
  };
  struct Method {
    StringId name{};
    std::vector<Point> points;
  };

  void add_method(const CodeMap::Found& found, const PortablePdb* pdb) {
    const Body& body = *found.body;
    Method& method = methods_[&body] = {symbols_.string(csharp_name(body.type, body.name))};
    if (pdb == nullptr) return;
    try {
      for (const auto& [il_offset, line, document] : pdb->points(body.token)) {
        StringId& file = files_[{pdb, document}];
        if (file == StringId::empty) file = add_file(*pdb, document);
        held_.keep(method.points, {il_offset, line, file});
      }
    } catch (const Damaged&) {
      method.points.clear();
      context_.warnings.note("some methods of " + printable(base_name(found.module->path)) +
                             " have no lines, since its PDB is damaged");
    }
    if (method.points.empty()) return;
    homes_.try_emplace({found.module, method.name}, method.points[0].file);
    is_optimized_ |= body.may_be_optimized;
  }

  StringId add_file(const PortablePdb& pdb, std::uint32_t document) {
    const std::string path = pdb.document(document);
    add_checksums(context_.out.metadata().source_checksums,
                  {{std::string(held_.text(path)), std::string(pdb.checksum(document))}});
    return symbols_.string(path);
  }

  /// The mapping counts as symbolized, since native tools could tell no more from the file.
  MappingId mapping_of(const Module* module) {
    if (module == nullptr) return MappingId::none;
    MappingId& mapping = mappings_[module];
    if (mapping == MappingId::none)
      mapping = symbols_.mapping({.file = symbols_.string(module->path), .has_functions = true});
    return mapping;
  }

  ReadContext& context_;
  SymbolBuilder& symbols_ = context_.out.symbols();
  Holdings held_{context_.out};
  std::map<const Module*, MappingId> mappings_;
  std::map<std::pair<const PortablePdb*, std::uint32_t>, StringId> files_;
  boost::unordered_flat_map<const Body*, Method> methods_;
  /// The file of each method that has lines, by its assembly and name. The stub that starts an
  /// async method has none, and is one function with its body only if it takes that file.
  std::map<std::pair<const Module*, StringId>, StringId> homes_;
  /// Whether any method with lines may have been optimized.
  bool is_optimized_ = false;
};

}  // namespace

std::vector<LocationId> locate_addresses(const std::vector<InProcess>& addresses,
                                         const CodeMap& code, ReadContext& context) {
  // In order of address, each look-up finds its part of the map in the processor's cache.
  std::vector<std::pair<InProcess, std::size_t>> sorted;
  sorted.reserve(addresses.size());
  for (const InProcess& address : addresses) sorted.emplace_back(address, sorted.size());
  std::ranges::sort(sorted);
  std::vector<CodeMap::Found> places(addresses.size());
  for (const auto& [address, index] : sorted) places[index] = code.find(address);
  Frames frames(places, context);
  std::vector<LocationId> locations;
  locations.reserve(places.size());
  for (const CodeMap::Found& found : places) locations.push_back(frames.location_of(found));
  return locations;
}

}  // namespace emberline::dotnet
