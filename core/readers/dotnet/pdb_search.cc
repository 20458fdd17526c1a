#include "core/readers/dotnet/pdb_search.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/uri.h"
#include "core/locate/file_search.h"
#include "core/platform/files.h"

namespace emberline::dotnet {
namespace {

namespace fs = std::filesystem;

std::array<std::string, 2> file_names(const Module& assembly) {
  return {std::string(base_name(assembly.pdb_path)), std::string(base_name(assembly.path))};
}

std::vector<fs::path> usual_places(const Module& assembly, const ReadContext& context) {
  std::vector<fs::path> paths;
  std::vector<fs::path> folders;
  for (const std::string& given : context.binary_search.options.binaries) {
    const fs::path path = uri_to_path(given);
    folders.push_back(is_file(path) ? path.parent_path() : path);
  }
  if (platform::is_local_path(assembly.pdb_path)) paths.emplace_back(assembly.pdb_path);
  if (platform::is_local_path(assembly.path))
    folders.push_back(fs::path(assembly.path).parent_path());
  if (!context.path.empty()) folders.push_back(context.path.parent_path());
  for (const fs::path& folder : folders) {
    for (const std::string& name : file_names(assembly)) paths.push_back(folder / name);
  }
  return paths;
}

class PdbSearch {
 public:
  explicit PdbSearch(ReadContext& context) : context_(context) {}

  std::map<const Module*, native::PortablePdb> run(
      const std::vector<const Module*>& assemblies) && {
    std::vector<const Module*> missing;
    for (const Module* assembly : assemblies) {
      if (!try_paths(assembly, usual_places(*assembly, context_)) && !is_framework(assembly))
        missing.push_back(assembly);
    }
    try_workspace(missing);
    warn(missing);
    return std::move(found_);
  }

 private:
  bool try_paths(const Module* assembly, const std::vector<fs::path>& paths) {
    for (const fs::path& path : paths) {
      throw_if_stopped(context_.stop);
      if (assembly->pdb_id.empty()) break;
      std::string fault = "it is of another build";
      try {
        std::optional<native::PortablePdb> pdb = native::PortablePdb::read(path);
        if (!pdb) continue;
        if (pdb->id() == assembly->pdb_id) return found_.emplace(assembly, std::move(*pdb)).second;
      } catch (const Error& error) {
        fault = error.what();
      }
      faults_.try_emplace(assembly, repair_utf8(path.string()) + " cannot be used: " + fault);
    }
    return false;
  }

  /// Removes the assemblies whose PDB it finds from `missing`.
  void try_workspace(std::vector<const Module*>& missing) {
    std::set<std::string, std::less<>> names;
    for (const Module* assembly : missing) {
      if (assembly->pdb_id.empty()) continue;
      for (const std::string& name : file_names(*assembly)) names.insert(to_lower(name));
    }
    if (names.empty()) return;
    std::vector<SearchRoot> roots;
    roots.reserve(context_.binary_search.folders.size());
    for (const fs::path& folder : context_.binary_search.folders) roots.push_back({folder});
    FilesByName files = search_files(roots, names, false, context_.stop);
    std::erase_if(missing, [&](const Module* assembly) {
      std::vector<fs::path> paths;
      for (const std::string& name : file_names(*assembly)) {
        for (const LocalFile& file : files[to_lower(name)]) paths.push_back(file.path);
      }
      std::ranges::sort(paths);
      return try_paths(assembly, paths);
    });
  }

  /// Most packages come without a PDB, so its absence is told only if nothing has lines.
  void warn(const std::vector<const Module*>& missing) const {
    constexpr std::size_t kMostNamed = 3;
    std::vector<std::string> absent;
    for (const Module* assembly : missing) {
      const std::string name = printable(base_name(assembly->path));
      if (const auto fault = faults_.find(assembly); fault != faults_.end()) {
        context_.warnings.note(
            fmt::format("the methods of {} have no lines, since {}", name, fault->second));
      } else if (found_.empty() && absent.size() < kMostNamed) {
        absent.push_back(name);
      }
    }
    if (absent.empty()) return;
    context_.warnings.note(fmt::format(
        "no method has lines, since no PDB was found for {}{}; put the .pdb files of that very "
        "build beside the trace",
        join(absent, ", "), missing.size() > kMostNamed ? " and others" : ""));
  }

  ReadContext& context_;
  std::map<const Module*, native::PortablePdb> found_;
  /// Why the first file that was found for an assembly is of no use.
  std::map<const Module*, std::string> faults_;
};

}  // namespace

bool is_framework(const Module* assembly) {
  const std::string_view name = base_name(assembly->path);
  return name.starts_with("System.") || name.starts_with("Microsoft.") || name == "netstandard.dll";
}

std::map<const Module*, native::PortablePdb> find_pdbs(const std::vector<const Module*>& assemblies,
                                                       ReadContext& context) {
  return PdbSearch(context).run(assemblies);
}

}  // namespace emberline::dotnet
