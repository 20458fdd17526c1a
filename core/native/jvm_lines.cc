#include "core/native/jvm_lines.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/text_file.h"
#include "core/io/unwrap.h"
#include "core/io/uri.h"
#include "core/locate/file_search.h"
#include "core/model/symbol_builder.h"
#include "core/native/binaries.h"
#include "core/native/class_file.h"
#include "core/native/smap.h"

namespace emberline::native {
namespace {

/// Kotlin gives the code that it makes up around an inlined lambda a line in this class.
constexpr std::string_view kMadeUpClass = "kotlin/jvm/internal/FakeKt";

/// A method's class, with slashes, and its own name.
struct MethodName {
  std::string owner;
  std::string name;
};

/// Splits `pantry.Shelf$Row.fill(int)`. Returns nothing unless `file` is the guess that a reader
/// makes from that name, which is `pantry/Shelf.java`.
std::optional<MethodName> method_name_of(std::string_view function, std::string_view file) {
  if (!file.ends_with(".java")) return std::nullopt;
  function = function.substr(0, function.find('('));
  const std::size_t dot = function.rfind('.');
  if (dot == npos) return std::nullopt;
  MethodName method{std::string(function.substr(0, dot)), std::string(function.substr(dot + 1))};
  std::ranges::replace(method.owner, '.', '/');
  if (method.owner.substr(0, method.owner.find('$')) + ".java" != file) return std::nullopt;
  return method;
}

/// Whether only Kotlin's library or compiler would have such a method.
bool shows_kotlin(const MethodName& method) {
  return method.owner.starts_with("kotlin/") || method.owner.starts_with("kotlinx/") ||
         method.owner.substr(0, method.owner.find('$')).ends_with("Kt") ||
         method.owner.ends_with("$Companion") || method.name.ends_with("$default") ||
         method.name.find("$lambda$") != npos;
}

/// Returns `pantry/Tools.kt` for the file `Tools.kt` of the class `pantry/ToolsKt`.
std::string path_in_package(std::string_view owner, std::string_view file) {
  return std::string(owner.substr(0, owner.rfind('/') + 1)).append(base_name(file));
}

class JvmLines {
 public:
  JvmLines(Symbols& symbols, Warnings& warnings, std::stop_token stop)
      : symbols_(symbols), builder_(symbols), warnings_(warnings), stop_(std::move(stop)) {}

  void run(const BinarySearch& search) {
    const bool has_kotlin = gather_classes();
    if (wanted_.empty()) return;
    for (const std::string& given : search.options.binaries) {
      const std::filesystem::path path = uri_to_path(given);
      if (is_jar(path)) {
        search_jar(path);
      } else {
        search_folders({{path}});
      }
    }
    if (has_kotlin) {
      std::vector<SearchRoot> roots;
      roots.reserve(search.folders.size());
      for (const std::filesystem::path& folder : search.folders) roots.push_back({folder});
      search_folders(roots);
    }
    warn_of_other_builds();
  }

 private:
  struct MethodFrame {
    FrameId id{};
    std::string method;
  };
  /// A class of the profile whose class file has not been found yet.
  struct WantedClass {
    std::vector<MethodFrame> frames;
    /// A file of this class that has inlined code but is from another build.
    std::string other_build;
  };

  /// Fills `wanted_`, and returns whether any method shows Kotlin.
  bool gather_classes() {
    bool has_kotlin = false;
    const auto is_java = [&](const Function& function) {
      return symbols_.strings[function.file].ends_with(".java");
    };
    if (std::ranges::none_of(symbols_.functions, is_java)) return false;
    for (const LocationId at : ids(symbols_.locations, 1)) {
      if (symbols_.locations[at].frames.size() != 1) continue;
      const FrameId id = symbols_.locations[at].frames.front();
      std::optional<MethodName> method =
          method_name_of(symbols_.strings[symbols_.function_of(id).name],
                         symbols_.strings[symbols_.frames[id].file]);
      if (!method) continue;
      has_kotlin |= shows_kotlin(*method);
      wanted_[method->owner].frames.push_back({id, std::move(method->name)});
    }
    return has_kotlin;
  }

  void search_folders(const std::vector<SearchRoot>& roots) {
    std::set<std::string, std::less<>> names;
    for (const auto& [owner, wanted] : wanted_) names.insert(to_lower(base_name(owner)) + ".class");
    for (auto& [name, files] : search_files(roots, names, false, stop_)) {
      std::ranges::sort(files, {}, &LocalFile::path);
      for (const LocalFile& file : files) {
        throw_if_stopped(stop_);
        use(read_source(file.path).value_or(""), file.path.string());
      }
    }
  }

  void search_jar(const std::filesystem::path& jar) try {
    // Applications often keep their classes in a folder of the jar, such as `BOOT-INF/classes`.
    const auto is_wanted = [&](std::string_view entry) {
      if (!entry.ends_with(".class")) return false;
      entry = entry.substr(0, entry.rfind('.'));
      for (; !wanted_.contains(entry); entry.remove_prefix(entry.find('/') + 1)) {
        if (entry.find('/') == npos) return false;
      }
      return true;
    };
    read_zip_files(std::make_unique<Input>(open_file(jar), stop_), is_wanted,
                   [&](std::string_view bytes) { use(bytes, jar.string()); });
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::cancelled) throw;
    warnings_.note(repair_utf8(jar.string()) + " was not read to its end: " + error.what());
  }

  /// Corrects the frames of the class in `bytes`, if it is wanted and fits the profile.
  void use(std::string_view bytes, const std::string& path) {
    const std::optional<ClassFile> file = parse_class_file(bytes);
    const auto wanted = file ? wanted_.find(file->name) : wanted_.end();
    if (!file || wanted == wanted_.end() || file->source_file.empty()) return;
    const Smap smap(file->debug_extension);
    const auto fits = [&](const MethodFrame& frame) {
      const std::int32_t line = symbols_.frames[frame.id].line;
      const auto method = file->methods.find(frame.method);
      return line == 0 || (method != file->methods.end() && method->second.contains(line));
    };
    if (!std::ranges::all_of(wanted->second.frames, fits)) {
      if (!smap.empty()) wanted->second.other_build = path;
      return;
    }
    for (const MethodFrame& frame : wanted->second.frames) correct(frame, *file, smap);
    wanted_.erase(wanted);
  }

  void correct(const MethodFrame& recorded, const ClassFile& file, const Smap& smap) {
    const auto path_of = [&](const Smap::Place& place) {
      return builder_.string(
          path_in_package(place.owner.empty() ? file.name : place.owner, place.file));
    };
    // A class that Kotlin copied from an inline function belongs to that function's file, in
    // another package. The table's first line tells which.
    const StringId own_path = path_of(smap.source_of(1).value_or(Smap::Place{file.source_file}));
    Frame& frame = symbols_.frames[recorded.id];
    symbols_.functions[frame.function].file = frame.file = own_path;
    const std::int32_t line = frame.line;
    const std::optional<Smap::Place> ran = smap.source_of(line);
    if (!ran) return;
    const std::optional<Smap::Place> call = smap.call_of(line);
    const bool is_made_up = ran->owner == kMadeUpClass;
    if (is_made_up && !call) {
      frame.line = 0;
      return;
    }
    frame.file = path_of(call.value_or(*ran));
    frame.line = call.value_or(*ran).line;
    if (!call || is_made_up) return;

    const std::string& inlined = file.methods.at(recorded.method).at(line);
    std::string name(ran->owner.empty() ? file.name : ran->owner);
    std::ranges::replace(name, '/', '.');
    name += "." + (inlined.empty() ? "<inlined>" : inlined);
    const StringId path = path_of(*ran);
    add_inlined(recorded.id, {builder_.function({builder_.string(name), path}), path, ran->line});
  }

  /// Gives the location of `caller` a second frame. A location's frames must be adjacent, so the
  /// caller is copied to the end of the table, and its old entry stays behind as a blank.
  void add_inlined(FrameId caller, Frame inlined) {
    const LocationId at = inlined.location = symbols_.frames[caller].location;
    const Frame moved = std::exchange(symbols_.frames[caller], Frame{.location = at});
    const std::uint32_t first = index_of(symbols_.frames.add(moved));
    symbols_.frames.add(inlined);
    symbols_.locations[at].frames = {first, first + 2};
  }

  void warn_of_other_builds() {
    const auto is_stale = [](const auto& entry) { return !entry.second.other_build.empty(); };
    const auto first = std::ranges::find_if(wanted_, is_stale);
    if (first == wanted_.end()) return;
    const auto others = std::ranges::count_if(wanted_, is_stale) - 1;
    warnings_.note(fmt::format(
        "the class {} in {} is from another build{}, so the costs of inline functions there are "
        "on no line; give the classes that were profiled as binaries",
        first->first, repair_utf8(first->second.other_build),
        others == 0 ? "" : fmt::format(", as are {} more", others)));
  }

  Symbols& symbols_;
  SymbolBuilder builder_;
  Warnings& warnings_;
  std::stop_token stop_;
  /// By the class's name with slashes.
  std::map<std::string, WantedClass, std::less<>> wanted_;
};

}  // namespace

void correct_jvm_lines(Symbols& symbols, const BinarySearch& search, Warnings& warnings,
                       const std::stop_token& stop) {
  JvmLines(symbols, warnings, stop).run(search);
}

}  // namespace emberline::native
