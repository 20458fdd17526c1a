#include "core/native/symbolize.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/text_file.h"
#include "core/model/symbol_builder.h"
#include "core/native/binaries.h"
#include "core/native/jvm_lines.h"
#include "core/native/tool_output.h"

namespace emberline::native {
namespace {

/// Missing binaries beyond this many are only counted, in one further warning.
constexpr std::size_t kMostWarnings = 5;
/// At most this many mappings are symbolized. A profile can list any number, and each costs a
/// search.
constexpr std::size_t kMostMappings = 5000;
/// A binary counts as newer than its profile only beyond this margin, because files that were
/// copied together get slightly different modification times.
constexpr std::chrono::seconds kCopyTolerance{5};

/// A location to symbolize, with its address as the binary counts it.
struct Lookup {
  LocationId location{};
  std::uint64_t address = 0;
};

/// All the look-ups in one binary, which may have several mappings. One run of a tool answers them.
struct Batch {
  Binary binary;
  std::vector<Lookup> lookups;
};

std::string how_to_get_lines(const ObjectFile& object) {
  if (!object.pdb_fault.empty()) return object.pdb_fault;
  if (object.format == ObjectFormat::pe) return "build it with /Zi and /DEBUG, or with -g";
  if (object.format == ObjectFormat::mach_o) return "build it with -g, and run dsymutil on it";
  return "build it with -g, or give its debug file as a binary";
}

/// One run of `symbolize`. `plan` finds each mapping's binary and sorts the locations into batches,
/// and `fill` then looks each batch up and rewrites its locations' frames.
class Symbolizer {
 public:
  Symbolizer(Profile& profile, const BinarySearch& search, Warnings& warnings, std::stop_token stop)
      : symbols_(profile.symbols),
        base_(address_base(profile.metadata)),
        search_(search),
        warnings_(warnings),
        stop_(std::move(stop)),
        finder_(symbols_, search, stop_),
        builder_(symbols_) {
    for (const Frame& frame : symbols_.frames) {
      if (frame.line > 0) mappings_with_lines_.insert(symbols_.locations[frame.location].mapping);
    }
  }

  std::vector<std::string> run() {
    for (const std::string& path : finder_.unusable()) {
      warnings_.note("the binary " + repair_utf8(path) +
                     " is missing, or is not an ELF, PE or Mach-O file");
    }
    for (const auto& [mapping, locations] : unsymbolized_locations()) plan(mapping, locations);
    for (const auto& [path, batch] : batches_) fill(batch);
    if (missing_.size() > kMostWarnings) {
      warnings_.note(fmt::format("{} more binaries are missing", missing_.size() - kMostWarnings));
    }
    if (searches_ > kMostMappings) {
      warnings_.note(fmt::format(
          "only {} of the profile's {} mappings of binaries were symbolized, so the frames of the "
          "others lack names or lines; record or open fewer processes at once",
          kMostMappings, searches_));
    }
    return std::move(missing_);
  }

 private:
  const Frame& frame_of(LocationId id) const {
    return symbols_.frames[symbols_.locations[id].frames.front()];
  }
  std::string_view name_of(LocationId id) const {
    return symbols_.strings[symbols_.functions[frame_of(id).function].name];
  }

  /// Returns the locations that have an address and at most a function, by mapping. Mappings
  /// that claim to be symbolized already are left out.
  std::map<MappingId, std::vector<LocationId>> unsymbolized_locations() const {
    std::map<MappingId, std::vector<LocationId>> bare;
    for (const LocationId id : ids(symbols_.locations, 1)) {
      const Location& location = symbols_.locations[id];
      const Mapping& mapping = symbols_.mappings[location.mapping];
      if (location.mapping == MappingId::none || location.address == 0 || mapping.has_functions ||
          mapping.has_filenames || mapping.has_line_numbers) {
        continue;
      }
      const Frame& frame = frame_of(id);
      if (location.frames.size() == 1 && frame.line == 0 && frame.flags == 0) {
        bare[location.mapping].push_back(id);
      }
    }
    return bare;
  }

  /// samply's symbol file leaves a mapping like this. A profile that was symbolized in full may
  /// also have a few frames with a file and no line, and its binary has nothing to add.
  bool has_files_but_no_lines(MappingId id, const std::vector<LocationId>& locations) const {
    return !mappings_with_lines_.contains(id) && std::ranges::any_of(locations, [&](LocationId at) {
      return frame_of(at).file != StringId::empty;
    });
  }

  /// Adds one mapping's locations to its binary's batch, if a binary that fits is found. If they
  /// all have names already, only their lines are at stake, so the workspace is not walked and a
  /// missing binary is not reported, unless their files show that it has lines to give.
  void plan(MappingId id, const std::vector<LocationId>& locations) {
    Mapping& mapping = symbols_.mappings[id];
    const std::string recorded(symbols_.strings[mapping.file]);
    const bool is_unnamed_program = recorded.empty() && index_of(id) == 1;
    if (!is_on_disk(recorded) && !is_unnamed_program) return;
    if (++searches_ > kMostMappings) return;
    const bool lacks_names =
        std::ranges::any_of(locations, [&](LocationId at) { return name_of(at).empty(); });
    const bool is_needed = lacks_names || has_files_but_no_lines(id, locations);
    const auto give_up = [&](const std::string& why) {
      if (!is_needed || std::ranges::count(missing_, recorded) > 0) return;
      missing_.push_back(recorded);
      if (missing_.size() > kMostWarnings) return;
      warnings_.note(repair_utf8(why) + (lacks_names ? ", so its frames are only addresses"
                                                     : ", so its functions have no lines"));
    };

    const std::optional<Binary> binary = finder_.find(id, is_needed);
    if (!binary) return give_up(finder_.failure());
    std::vector<Lookup> lookups;
    for (const LocationId at : locations) {
      const auto address =
          virtual_address(binary->code, mapping, symbols_.locations[at].address, base_);
      if (address) lookups.push_back({at, *address});
    }
    // Stack unwinding yields a few invalid addresses even with the right binary, so the binary is
    // refused only if most addresses lie outside its code.
    if (lookups.size() * 2 < locations.size()) {
      return give_up(binary->code.path.string() + " has no code at the profile's addresses");
    }
    if (build_id_of(symbols_, id).empty()) {
      if (lacks_names) warn_if_doubtful(binary->code, mapping);
      if (!lacks_names && !has_same_names(*binary, lookups)) return;
      // Record the id, so that a later search, as for disassembly, refuses a rebuilt binary.
      if (mapping.build_id == StringId::empty)
        mapping.build_id = symbols_.strings.intern(binary->code.build_id);
    }
    Batch& batch =
        batches_.try_emplace({binary->debug.path, binary->debug.slice_offset}, Batch{*binary})
            .first->second;
    batch.lookups.insert(batch.lookups.end(), lookups.begin(), lookups.end());
  }

  /// Whether the binary's symbols agree with most of the names that the profile already has.
  /// Without a build id, this is the only evidence that the binary is the one that was profiled.
  bool has_same_names(const Binary& binary, const std::vector<Lookup>& lookups) const {
    const SymbolTable table(binary.debug);
    const auto agreeing = std::ranges::count_if(lookups, [&](const Lookup& one) {
      const SymbolTable::Symbol* symbol = table.find(one.address);
      return symbol != nullptr && symbol->name == name_of(one.location);
    });
    return agreeing * 2 > std::ssize(lookups);
  }

  /// For a mapping with no usable build id, warns if the binary may be another build than was
  /// profiled.
  void warn_if_doubtful(const ObjectFile& object, const Mapping& mapping) {
    if (mapping.build_id != StringId::empty) {
      return warnings_.note(fmt::format(
          "names and lines from {} may be wrong: the profile's build id for it, {}, is not a "
          "hexadecimal id, so the two cannot be compared",
          repair_utf8(object.path.string()), quoted_excerpt(symbols_.strings[mapping.build_id])));
    }
    const std::optional<FileStamp> built = stamp_of(object.path);
    const auto is_older = [&](const std::filesystem::path& input) {
      const std::optional<FileStamp> written = stamp_of(input);
      return built && written && written->modified + kCopyTolerance < built->modified;
    };
    const bool is_newer = std::ranges::any_of(search_.inputs, is_older);
    if (has_same_layout(object, mapping) && !is_newer) return;
    warnings_.note(fmt::format(
        "names and lines from {} may be wrong: the profile has no build id for it, and {}",
        repair_utf8(object.path.string()),
        is_newer ? "it is newer than the profile" : "its code has another size than was recorded"));
  }

  /// Returns one chain for each look-up. All are empty if there is no debug information, no tool,
  /// or the tool fails.
  std::vector<InlineChain> chains_for(const Batch& batch) {
    const ObjectFile& file = batch.binary.debug;
    std::vector<std::uint64_t> addresses;
    addresses.reserve(batch.lookups.size());
    for (const Lookup& one : batch.lookups) addresses.push_back(one.address);
    const std::optional<Tool> tool = find_symbolizer(file, search_.options);
    try {
      if (tool && (file.has_lines || !file.debug_link.empty())) {
        return look_up(*tool, file, addresses, stop_);
      }
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::cancelled) throw;
      warnings_.note(
          fmt::format("{} has no lines: {}", repair_utf8(file.path.string()), error.what()));
    }
    if (!tool && file.has_lines) {
      warnings_.note(fmt::format("lines and inlined frames need llvm-symbolizer{}, but {}",
                                 file.format == ObjectFormat::elf ? " or addr2line" : "",
                                 why_no_tool(tool_packages(file), search_.options)));
    }
    return std::vector<InlineChain>(addresses.size());
  }

  void fill(const Batch& batch) {
    std::vector<InlineChain> chains = chains_for(batch);
    const SymbolTable table(batch.binary.debug);
    for (std::size_t i = 0; i < chains.size(); ++i) {
      const auto [id, address] = batch.lookups[i];
      InlineChain& chain = chains[i];
      if (chain.empty() && !name_of(id).empty()) continue;
      // Prefer the symbol table's name for the outermost function. Unlike the debug information, it
      // includes a static function's scope, and it does not depend on which tool is installed.
      if (const SymbolTable::Symbol* symbol = table.find(address)) {
        chain.resize(std::max<std::size_t>(chain.size(), 1));
        chain[0].name = symbol->name;
      }
      if (!chain.empty()) set_frames(id, chain);
    }
    // Only the main program gets this warning, since system libraries commonly lack debug
    // information.
    const bool is_program = std::ranges::any_of(batch.lookups, [&](const Lookup& one) {
      return index_of(symbols_.locations[one.location].mapping) == 1 &&
             frame_of(one.location).line == 0;
    });
    if (is_program && !batch.binary.debug.has_lines &&
        std::ranges::all_of(chains, [](const auto& c) { return c.empty() || c[0].line == 0; })) {
      warnings_.note(repair_utf8(batch.binary.code.path.string()) +
                     " has no debug information, so it has no lines; " +
                     how_to_get_lines(batch.binary.code));
    }
  }

  /// Points the location at new frames made from `chain`. Its old frame stays in the table, unused.
  void set_frames(LocationId id, const InlineChain& chain) {
    Location& location = symbols_.locations[id];
    location.frames.first = static_cast<std::uint32_t>(symbols_.frames.size());
    for (const SourceFrame& found : chain) {
      const StringId name = builder_.string(found.name);
      const StringId file = builder_.string(found.file);
      const StringId function_file =
          found.start_file.empty() ? file : builder_.string(found.start_file);
      symbols_.frames.add(
          {.function = builder_.function({name, function_file, found.start_line, name}),
           .file = file == StringId::empty ? function_file : file,
           .line = found.line,
           .column = found.column,
           .location = id});
    }
    location.frames.last = static_cast<std::uint32_t>(symbols_.frames.size());
    Mapping& mapping = symbols_.mappings[location.mapping];
    // Without lines the mapping is not marked as symbolized, so that a program that reads an export
    // of this profile may try again with better files.
    if (chain[0].line == 0) return;
    mapping.has_functions = mapping.has_filenames = true;
    mapping.has_line_numbers = mapping.has_inline_frames = true;
  }

  Symbols& symbols_;
  AddressBase base_;
  const BinarySearch& search_;
  Warnings& warnings_;
  std::stop_token stop_;
  BinaryFinder finder_;
  SymbolBuilder builder_;
  /// Keyed by the path of the file that holds the debug information, and the slice of it.
  std::map<std::pair<std::filesystem::path, std::uint64_t>, Batch> batches_;
  std::set<MappingId> mappings_with_lines_;
  std::vector<std::string> missing_;
  /// How many mappings have needed a search for their binary.
  std::size_t searches_ = 0;
};

}  // namespace

std::vector<std::string> symbolize(Profile& profile, const BinarySearch& search, Warnings& warnings,
                                   const std::stop_token& stop) {
  correct_jvm_lines(profile.symbols, search, warnings, stop);
  return Symbolizer(profile, search, warnings, stop).run();
}

}  // namespace emberline::native
