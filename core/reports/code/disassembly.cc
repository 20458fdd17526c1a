#include "core/reports/code/disassembly.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/warnings.h"
#include "core/native/binaries.h"
#include "core/native/tool_output.h"
#include "core/reports/rows.h"
#include "core/view/frame_matcher.h"

namespace emberline {
namespace {

using namespace native;

/// Limits the time of a request, since each routine takes one run of the disassembler.
constexpr std::size_t kMostRoutines = 50;
constexpr std::uint64_t kLargestRoutine = 1 << 20;

/// A binary that was found on this machine, with its symbol table.
struct Module {
  explicit Module(Binary found) : binary(std::move(found)), table(binary.debug) {}

  Binary binary;
  SymbolTable table;
};

/// A routine that has not been disassembled yet.
struct DraftRoutine {
  const Module* module = nullptr;
  const SymbolTable::Symbol* symbol = nullptr;
  /// Whether one of the requested functions has a cost in this routine.
  bool chosen = false;
  /// The profile's locations in this routine, each with its address in the binary.
  std::vector<std::pair<LocationId, std::uint64_t>> locations;
  Cost cost;
};

/// Recognises the call instructions of x86 and AArch64.
bool is_call(std::string_view text) {
  return text.starts_with("call") || text.starts_with("bl ") || text.starts_with("blr ");
}

class Disassembler {
 public:
  Disassembler(const Analysis& analysis, const DisassemblyOptions& options,
               const BinarySearch& search, DemangleMode demangle)
      : analysis_(analysis),
        symbols_(analysis.symbols()),
        options_(options),
        search_(search),
        demangle_(demangle),
        location_costs_(
            costs(symbols_.locations.size(), [](LocationId id) { return index_of(id); })) {}

  Disassembly run() {
    const std::set<LocationId> chosen = chosen_locations();
    const std::optional<Tool> tool = find_disassembler(search_.options);
    if (!tool) {
      throw bad_input("disassembly needs llvm-objdump or objdump, but " +
                      why_no_tool("LLVM or binutils", search_.options));
    }
    std::vector<DraftRoutine> drafts = drafts_for(chosen);
    if (drafts.empty())
      throw bad_input("there is no code to show: " + join(texts_of(problems_.list()), "; "));
    if (drafts.size() > kMostRoutines) {
      problems_.note(fmt::format("only the heaviest {} of {} functions are demangled",
                                 kMostRoutines, drafts.size()));
      drafts.resize(kMostRoutines);
    }
    Disassembly result{summarize(analysis_)};
    for (const DraftRoutine& draft : drafts) result.routines.push_back(routine(draft, *tool));
    for (Warning& problem : problems_.list()) result.warnings.push_back(std::move(problem.text));
    return result;
  }

 private:
  /// Like `costs_by`, but `key_of` takes a `LocationId`.
  template <class KeyOf>
  std::vector<Cost> costs(std::size_t count, KeyOf key_of) const {
    return costs_by(analysis_.weights(), count,
                    [&](FrameId frame) { return key_of(symbols_.frames[frame].location); });
  }

  /// Returns the locations that have a cost and a frame of a requested function. Throws if there
  /// are none.
  std::set<LocationId> chosen_locations() const {
    const Rows& rows = analysis_.rows();
    Column<RowId, bool> has_key(rows.size());
    for (const RowId id : rows.all()) has_key[id] = options_.key && rows.key(id) == options_.key;
    FrameMatcher matcher(symbols_, options_.pattern, "pattern");
    std::set<LocationId> chosen;
    for (const FrameId id : ids(symbols_.frames, 1)) {
      const LocationId location = symbols_.frames[id].location;
      if (!location_costs_[index_of(location)].total.is_zero() &&
          (options_.key ? has_key[rows.of(id)] : matcher.text(symbols_.function_of(id).name))) {
        chosen.insert(location);
      }
    }
    if (!chosen.empty()) return chosen;
    if (options_.key) throw bad_field("key", "the view has no such function with a cost");
    throw bad_field("pattern",
                    "no function with a cost matches " + quoted_excerpt(options_.pattern));
  }

  /// Fills `module_of_` for the mappings of the chosen locations, and notes why any cannot be used.
  void open_modules(const std::set<LocationId>& chosen) {
    BinaryFinder finder(symbols_, search_, analysis_.stop());
    for (const LocationId id : chosen) {
      const Location& location = symbols_.locations[id];
      if (location.mapping == MappingId::none || location.address == 0) {
        problems_.note("the profile has no machine addresses for this code");
      } else if (module_of_.try_emplace(location.mapping).second) {
        const std::optional<Binary> binary = finder.find(location.mapping);
        if (binary && binary->code.has_code) {
          module_of_[location.mapping] =
              &modules_.try_emplace(binary->code.path, *binary).first->second;
        } else {
          problems_.note(repair_utf8(binary ? binary->code.path.string() + " is only a debug file"
                                            : finder.failure()));
        }
      }
    }
  }

  /// Returns the routines that contain a chosen location, heaviest first. A routine's cost includes
  /// all its locations, chosen or not.
  std::vector<DraftRoutine> drafts_for(const std::set<LocationId>& chosen) {
    open_modules(chosen);
    const AddressBase base = address_base(analysis_.profile().metadata);
    // Routine 0 gathers all other code.
    std::vector<DraftRoutine> drafts(1);
    std::map<const SymbolTable::Symbol*, std::size_t> numbers;
    Column<LocationId, std::size_t> draft_of(symbols_.locations.size());
    for (const LocationId id : ids(symbols_.locations, 1)) {
      const Location& location = symbols_.locations[id];
      const auto entry = module_of_.find(location.mapping);
      if (entry == module_of_.end() || entry->second == nullptr || location.address == 0) continue;
      const Module& module = *entry->second;
      const auto address = virtual_address(module.binary.code, symbols_.mappings[location.mapping],
                                           location.address, base);
      const SymbolTable::Symbol* symbol = address ? module.table.find(*address) : nullptr;
      if (symbol == nullptr || symbol->size > kLargestRoutine) {
        if (!chosen.contains(id)) continue;
        problems_.note(repair_utf8(module.binary.code.path.string()) +
                       (symbol == nullptr ? " has no symbol at some of the profile's addresses"
                                          : " has a function of over 1 MB, which is left out"));
        continue;
      }
      draft_of[id] = numbers.try_emplace(symbol, drafts.size()).first->second;
      if (draft_of[id] == drafts.size()) drafts.push_back({&module, symbol});
      drafts[draft_of[id]].chosen |= chosen.contains(id);
      drafts[draft_of[id]].locations.emplace_back(id, *address);
    }
    const auto sums = costs(drafts.size(), [&](LocationId id) { return draft_of[id]; });
    for (std::size_t i = 0; i < drafts.size(); ++i) drafts[i].cost = sums[i];
    std::erase_if(drafts, [](const DraftRoutine& draft) { return !draft.chosen; });
    std::ranges::stable_sort(drafts, std::greater{}, [](const DraftRoutine& draft) {
      return std::pair(draft.cost.self.width(), draft.cost.total.width());
    });
    return drafts;
  }

  /// Returns the cost of each instruction. An extra last element collects all code outside the
  /// routine.
  std::vector<Cost> instruction_costs(const DraftRoutine& draft,
                                      const std::vector<MachineInstruction>& code) const {
    Column<LocationId, std::size_t> instruction_of(symbols_.locations.size(), code.size());
    for (const auto& [id, address] : draft.locations) {
      auto at = std::ranges::upper_bound(code, address, {}, &MachineInstruction::address);
      if (at != code.begin()) --at;
      // Some formats record a caller's return address, which is the instruction after the call.
      // Such a location has no self cost, and its cost belongs to the call.
      if (at != code.begin() && at->address == address && !is_call(at->text) &&
          is_call(std::prev(at)->text) && location_costs_[index_of(id)].self.is_zero()) {
        --at;
      }
      instruction_of[id] = static_cast<std::size_t>(at - code.begin());
    }
    return costs(code.size() + 1, [&](LocationId id) { return instruction_of[id]; });
  }

  /// Returns each instruction's source position and inlined calls. The chains are empty if no
  /// symbolizer is installed.
  std::vector<InlineChain> chains_of(const DraftRoutine& draft,
                                     const std::vector<MachineInstruction>& code) {
    std::vector<std::uint64_t> addresses;
    addresses.reserve(code.size());
    for (const MachineInstruction& instruction : code) addresses.push_back(instruction.address);
    if (const std::optional<Tool> tool =
            find_symbolizer(draft.module->binary.debug, search_.options)) {
      return look_up(*tool, draft.module->binary.debug, addresses, analysis_.stop());
    }
    problems_.note("source lines need llvm-symbolizer or addr2line, which were not found");
    return std::vector<InlineChain>(code.size());
  }

  /// Demangles a name in the same way as the profile's own names, and remembers the result.
  const std::string& demangled(std::string_view linkage_name) {
    const auto [entry, is_new] = names_.try_emplace(std::string(linkage_name));
    if (is_new) {
      Symbols one;
      const StringId name = one.strings.intern(linkage_name);
      const FunctionId id = one.functions.add({.name = name, .system_name = name});
      demangle_functions(one, demangle_);
      entry->second = one.strings[one.functions[id].name];
    }
    return entry->second;
  }

  Routine routine(const DraftRoutine& draft, const Tool& tool) {
    const ObjectFile& file = draft.module->binary.code;
    const auto code = decode(tool, file, *draft.symbol, options_.intel_syntax, analysis_.stop());
    const std::vector<Cost> sums = instruction_costs(draft, code);
    const std::vector<InlineChain> chains = chains_of(draft, code);
    Routine result{costs_of(analysis_, draft.cost), demangled(draft.symbol->name),
                   repair_utf8(file.path.string())};
    const auto place = [](const InstructionRun& run) {
      return std::tie(run.file, run.line, run.inlined);
    };
    for (std::size_t i = 0; i < code.size(); ++i) {
      InstructionRun run;
      if (!chains[i].empty()) run = {repair_utf8(chains[i].back().file), chains[i].back().line};
      for (std::size_t depth = 1; depth < chains[i].size(); ++depth) {
        run.inlined.push_back(demangled(chains[i][depth].name));
      }
      if (result.runs.empty() || place(result.runs.back()) != place(run)) {
        result.runs.push_back(std::move(run));
      }
      result.runs.back().instructions.push_back(
          {costs_of(analysis_, sums[i]), hex(code[i].address), code[i].text});
    }
    return result;
  }

  const Analysis& analysis_;
  const Symbols& symbols_;
  const DisassemblyOptions& options_;
  const BinarySearch& search_;
  DemangleMode demangle_;
  std::vector<Cost> location_costs_;
  std::map<std::filesystem::path, Module> modules_;
  /// The value is null if the mapping's binary is missing or has no code.
  std::map<MappingId, const Module*> module_of_;
  std::map<std::string, std::string> names_;
  Warnings problems_;
};

}  // namespace

Disassembly disassemble(const Analysis& analysis, const DisassemblyOptions& options,
                        const BinarySearch& search, DemangleMode demangle) {
  return Disassembler(analysis, options, search, demangle).run();
}

}  // namespace emberline
