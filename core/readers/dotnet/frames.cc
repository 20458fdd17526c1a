#include "core/readers/dotnet/frames.h"

#include <algorithm>

#include "core/base/text.h"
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

}  // namespace

Frames::Frames(const CodeMap& code, const std::vector<InProcess>& addresses, ReadContext& context)
    : code_(code), context_(context), symbols_(context.out.symbols()) {
  std::vector<const Module*> assemblies;
  std::set<const Module*> listed;
  for (const InProcess& address : addresses) {
    const CodeMap::Found found = code.find(address);
    const bool has_il = found.body != nullptr && found.body->token != 0 && found.module != nullptr;
    if (has_il && listed.insert(found.module).second) assemblies.push_back(found.module);
  }
  const auto pdbs = find_pdbs(assemblies, context);
  // The first mapping counts as the program. It is the outermost assembly that is no part of .NET.
  const auto program = std::ranges::find_if_not(assemblies, is_framework);
  if (program != assemblies.end()) mapping_of(*program);
  bool has_lines = false;
  bool is_optimized = false;
  for (const InProcess& address : addresses) {
    const CodeMap::Found found = code.find(address);
    if (found.body == nullptr || methods_.contains(found.body)) continue;
    const auto pdb = pdbs.find(found.module);
    const Method& method = methods_[found.body] =
        describe(found, pdb == pdbs.end() ? nullptr : &pdb->second);
    if (method.points.empty()) continue;
    homes_.try_emplace({found.module, method.name}, method.files.at(method.points[0].document));
    has_lines = true;
    is_optimized |= found.body->may_be_optimized;
  }
  Metadata& metadata = context.out.metadata();
  if (is_optimized) metadata.line_caveat = kReleaseCaveat;
  const bool has_times = std::ranges::count(context.out.metrics(), "cpu", &Metric::name) > 0;
  if (has_lines && !is_optimized && has_times) context.warnings.note(std::string(kDebugWarning));
}

Frames::Method Frames::describe(const CodeMap::Found& found, const native::PortablePdb* pdb) {
  const Body& body = *found.body;
  Method method{body.is_native ? body.name : csharp_name(body.type, body.name)};
  if (pdb == nullptr) return method;
  try {
    method.points = pdb->points(body.token);
    for (const native::PortablePdb::Point& point : method.points) {
      if (!method.files.contains(point.document))
        method.files[point.document] = symbols_.string(pdb->document(point.document));
    }
  } catch (const Damaged&) {
    method.points.clear();
    context_.warnings.note("some methods of " + printable(base_name(found.module->path)) +
                           " have no lines, since its PDB is damaged");
  }
  return method;
}

/// The mapping counts as symbolized, since native tools could tell no more from the file.
MappingId Frames::mapping_of(const Module* module) {
  if (module == nullptr) return MappingId::none;
  MappingId& mapping = mappings_[module];
  if (mapping == MappingId::none)
    mapping = symbols_.mapping({.file = symbols_.string(module->path), .has_functions = true});
  return mapping;
}

LocationId Frames::location_of(InProcess address) {
  const CodeMap::Found found = code_.find(address);
  const MappingId mapping = mapping_of(found.module);
  if (found.body == nullptr) return symbols_.location({}, mapping);
  const Method& method = methods_.at(found.body);
  if (found.body->is_native) return intern_native_location(symbols_, {method.name}, mapping);
  Frame frame;
  const auto home = homes_.find({found.module, method.name});
  if (home != homes_.end()) frame.file = home->second;
  if (!method.points.empty()) frame.file = method.files.at(method.points[0].document);
  frame.function = symbols_.function({symbols_.string(method.name), frame.file});
  if (!method.points.empty() && found.body->il_map) {
    // What comes before the first statement counts as a part of it.
    const auto after = std::ranges::upper_bound(method.points, found.il_offset.value_or(0), {},
                                                &native::PortablePdb::Point::il_offset);
    const auto point = found.il_offset && after != method.points.begin() ? std::prev(after)
                                                                         : method.points.begin();
    frame.file = method.files.at(point->document);
    frame.line = point->line;
  }
  return symbols_.location({&frame, 1}, mapping);
}

}  // namespace emberline::dotnet
