#include "core/native/symbolize.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/text_file.h"
#include "core/model/symbol_builder.h"
#include "core/native/binaries.h"
#include "core/native/tool_output.h"

namespace emberline::native {
namespace {

constexpr std::size_t kMostWarnings = 5;
/// A profile can list any number of mappings, and each costs a search.
constexpr std::size_t kMostMappings = 5000;
/// A binary and its profile that were copied together differ a little in their times.
constexpr std::chrono::seconds kCopyTime{5};

/// A location, and where it is in its binary.
struct Wanted {
  LocationId location{};
  std::uint64_t address = 0;
};

/// One binary's share of the work. It may have several mappings.
struct Batch {
  Binary binary;
  std::vector<Wanted> wanted;
};

class Symbolizer {
 public:
  Symbolizer(Profile& profile, const BinarySearch& search, Warnings& warnings, std::stop_token stop)
      : symbols_(profile.symbols),
        base_(address_base(profile.metadata)),
        search_(search),
        warnings_(warnings),
        stop_(std::move(stop)),
        finder_(symbols_, search, stop_),
        builder_(symbols_) {}

  std::vector<std::string> run() {
    for (const std::string& path : finder_.unusable()) {
      warnings_.note("the binary " + repair_utf8(path) + " is missing, or is not an ELF file");
    }
    for (const auto& [mapping, locations] : bare_locations()) plan(mapping, locations);
    for (const auto& [path, batch] : batches_) fill(batch);
    if (missing_.size() > kMostWarnings) {
      warnings_.note(fmt::format("{} more binaries are missing", missing_.size() - kMostWarnings));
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

  std::map<MappingId, std::vector<LocationId>> bare_locations() const {
    std::map<MappingId, std::vector<LocationId>> bare;
    for (const LocationId id : ids(symbols_.locations, 1)) {
      const Location& location = symbols_.locations[id];
      const Mapping& mapping = symbols_.mappings[location.mapping];
      if (location.mapping == MappingId::none || index_of(location.mapping) > kMostMappings ||
          location.address == 0 || mapping.has_functions || mapping.has_filenames ||
          mapping.has_line_numbers) {
        continue;
      }
      const Frame& frame = frame_of(id);
      if (location.frames.size() == 1 && frame.file == StringId::empty && frame.flags == 0) {
        bare[location.mapping].push_back(id);
      }
    }
    return bare;
  }

  void plan(MappingId id, const std::vector<LocationId>& locations) {
    Mapping& mapping = symbols_.mappings[id];
    const std::string recorded(symbols_.strings[mapping.file]);
    const bool is_unnamed_program = recorded.empty() && index_of(id) == 1;
    if (!is_on_disk(recorded) && !is_unnamed_program) return;
    const bool lacks_names =
        std::ranges::any_of(locations, [&](LocationId at) { return name_of(at).empty(); });
    const auto give_up = [&](const std::string& why) {
      if (!lacks_names || std::ranges::count(missing_, recorded) > 0) return;
      missing_.push_back(recorded);
      if (missing_.size() > kMostWarnings) return;
      warnings_.note(repair_utf8(why) + ", so its frames are only addresses");
    };

    const std::optional<Binary> binary = finder_.find(id, lacks_names);
    if (!binary) return give_up(finder_.failure());
    std::vector<Wanted> wanted;
    for (const LocationId at : locations) {
      const auto address =
          elf_address(binary->code, mapping, symbols_.locations[at].address, base_);
      if (address) wanted.push_back({at, *address});
    }
    // Unwinders do leave a few wild addresses.
    if (wanted.size() * 2 < locations.size()) {
      return give_up(binary->code.path.string() + " has no code at the profile's addresses");
    }
    if (mapping.build_id == StringId::empty) {
      if (lacks_names) warn_if_doubtful(binary->code, mapping);
      if (!lacks_names && !has_same_names(*binary, wanted)) return;
      // From now on, a rebuilt binary is not taken for this one.
      mapping.build_id = symbols_.strings.intern(binary->code.build_id);
    }
    Batch& batch = batches_.try_emplace(binary->debug.path, Batch{*binary}).first->second;
    batch.wanted.insert(batch.wanted.end(), wanted.begin(), wanted.end());
  }

  /// Without a build id, only this shows that the file is the one that the names came from.
  bool has_same_names(const Binary& binary, const std::vector<Wanted>& wanted) const {
    const SymbolTable table(binary.debug);
    const auto agreeing = std::ranges::count_if(wanted, [&](const Wanted& one) {
      const SymbolTable::Symbol* symbol = table.find(one.address);
      return symbol != nullptr && symbol->name == name_of(one.location);
    });
    return agreeing * 2 > std::ssize(wanted);
  }

  void warn_if_doubtful(const Elf& elf, const Mapping& mapping) {
    const std::optional<FileStamp> built = stamp_of(elf.path);
    const auto is_older = [&](const std::filesystem::path& input) {
      const std::optional<FileStamp> written = stamp_of(input);
      return built && written && written->modified + kCopyTime < built->modified;
    };
    const bool is_newer = std::ranges::any_of(search_.inputs, is_older);
    if (has_same_layout(elf, mapping) && !is_newer) return;
    warnings_.note(fmt::format(
        "names and lines from {} may be wrong: the profile has no build id for it, and {}",
        repair_utf8(elf.path.string()),
        is_newer ? "it is newer than the profile" : "its code has another size than was recorded"));
  }

  std::vector<InlineChain> chains_for(const Batch& batch) {
    const Elf& file = batch.binary.debug;
    std::vector<std::uint64_t> addresses;
    addresses.reserve(batch.wanted.size());
    for (const Wanted& one : batch.wanted) addresses.push_back(one.address);
    const std::optional<Tool> tool = find_symbolizer(search_.options);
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
      warnings_.note("lines and inlined frames need llvm-symbolizer or addr2line, but " +
                     why_no_tool(kToolPackages, search_.options));
    }
    return std::vector<InlineChain>(addresses.size());
  }

  void fill(const Batch& batch) {
    std::vector<InlineChain> chains = chains_for(batch);
    const SymbolTable table(batch.binary.debug);
    for (std::size_t i = 0; i < chains.size(); ++i) {
      const auto [id, address] = batch.wanted[i];
      InlineChain& chain = chains[i];
      if (chain.empty() && !name_of(id).empty()) continue;
      // The symbol table has a static function's scope too, and the same name with any tool.
      if (const SymbolTable::Symbol* symbol = table.find(address)) {
        chain.resize(std::max<std::size_t>(chain.size(), 1));
        chain[0].name = symbol->name;
      }
      if (!chain.empty()) set_frames(id, chain);
    }
    const bool is_program = std::ranges::any_of(batch.wanted, [&](const Wanted& one) {
      return index_of(symbols_.locations[one.location].mapping) == 1 &&
             frame_of(one.location).file == StringId::empty;
    });
    if (is_program && !batch.binary.debug.has_lines &&
        std::ranges::all_of(chains, [](const auto& c) { return c.empty() || c[0].line == 0; })) {
      warnings_.note(repair_utf8(batch.binary.code.path.string()) +
                     " has no debug information, so it has no lines; build it with -g, or give its "
                     "debug file as a binary");
    }
  }

  void set_frames(LocationId id, const InlineChain& chain) {
    Location& location = symbols_.locations[id];
    location.frames.first = static_cast<std::uint32_t>(symbols_.frames.size());
    for (const SourceFrame& found : chain) {
      const StringId name = builder_.string(found.name);
      const StringId file = builder_.string(found.file);
      const StringId home = found.start_file.empty() ? file : builder_.string(found.start_file);
      symbols_.frames.add({.function = builder_.function({name, home, found.start_line, name}),
                           .file = file == StringId::empty ? home : file,
                           .line = found.line,
                           .column = found.column,
                           .location = id});
    }
    location.frames.last = static_cast<std::uint32_t>(symbols_.frames.size());
    Mapping& mapping = symbols_.mappings[location.mapping];
    // Without lines, a reader of an export may yet do better.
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
  std::map<std::filesystem::path, Batch> batches_;
  std::vector<std::string> missing_;
};

}  // namespace

std::vector<std::string> symbolize(Profile& profile, const BinarySearch& search, Warnings& warnings,
                                   const std::stop_token& stop) {
  return Symbolizer(profile, search, warnings, stop).run();
}

}  // namespace emberline::native
