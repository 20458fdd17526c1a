// Binaries of Windows and macOS. testdata/other-systems/make builds them from spin.c.
#include <catch2/catch.hpp>

#include "core/base/text.h"
#include "core/model/profile_builder.h"
#include "core/native/symbolize.h"
#include "core/native/tool_output.h"
#include "core/platform/system.h"
#include "tests/support/profiles.h"

namespace emberline::test {
namespace {

namespace fs = std::filesystem;

/// Symbolizes one address of a program that was loaded far from where it was linked for. Returns
/// the frames there as `name:line`, and then the warnings.
std::string frames_at(const fs::path& binary, const std::string& build_id, std::uint64_t offset,
                      bool run_tools = true) {
  constexpr std::uint64_t kStart = 0x7ff600000000;
  ProfileBuilder out;
  out.add_metric({"samples", "count"});
  const MappingId mapping = out.symbols().mapping({.file = out.symbols().string(binary.string()),
                                                   .build_id = out.symbols().string(build_id),
                                                   .start = kStart,
                                                   .limit = kStart + 0x4000});
  const LocationId location = out.symbols().location({}, mapping, kStart + offset);
  Profile profile = std::move(out).finish();
  Warnings warnings;
  BinarySearch search;
  search.options.run_tools = run_tools;
  native::symbolize(profile, search, warnings, {});

  const Symbols& symbols = profile.symbols;
  std::vector<std::string> parts;
  for (const FrameId frame : symbols.locations[location].frames) {
    parts.push_back(std::string(symbols.strings[symbols.function_of(frame).name]) + ":" +
                    std::to_string(symbols.frames[frame].line));
  }
  for (const Warning& warning : warnings.list()) parts.push_back(warning.text);
  return join(parts, " ");
}

fs::path built(const std::string& name) { return testdata("other-systems/" + name); }

TEST_CASE("a PE or Mach-O program gives its names, and with llvm-symbolizer its lines") {
  const auto [why, file, id, offset, name] =
      GENERATE(table<std::string, std::string, std::string, std::uint64_t, std::string>({
          {"a PDB, by the program's id", "spin.exe", "DA1A8D364000", 0x1000, ""},
          {"a PDB, by its own id", "spin.exe", "D9AA52FBF7BBF36B4C4C44205044422E1", 0x1000, ""},
          {"DWARF, as from MinGW", "spin-dwarf.exe", "3705BC549000", 0x1000, "spin"},
          {"a slice of a universal binary", "spin", "4C4C44E155553144A113F123797A8CD4", 0x324,
           "spin"},
      }));
  CAPTURE(why);
  CHECK_THAT(frames_at(built(file), id, offset, false),
             Catch::StartsWith(name + ":0 lines and inlined frames need llvm-symbolizer, but"));
  // Wine has no such tool.
  if (platform::kIsWindows) return;
  CHECK(frames_at(built(file), id, offset) == "spin:6 mix:2");
  // In the slice for Arm, one instruction both multiplies and adds.
  CHECK(frames_at(built("spin"), "4C4C44EA55553144A1C6F2E6D8B580B8", 0x2ec) == "spin:6");
}

TEST_CASE("a function without a recorded size ends at the next one, or with its section") {
  const auto name_at = [](const char* file, std::uint64_t address) {
    const native::SymbolTable table(native::read_objects(built(file)).back());
    const native::SymbolTable::Symbol* const symbol = table.find(address);
    return std::string(symbol == nullptr ? "" : symbol->name);
  };
  CHECK(name_at("spin", 0x1000002f0) == "spin");
  CHECK(name_at("spin", 0x1000002f4) == "start");
  CHECK(name_at("spin", 0x10000030c).empty());
  CHECK(name_at("spin-dwarf.exe", 0x140001014) == "start");
  CHECK(name_at("spin-dwarf.exe", 0x140001800).empty());
}

TEST_CASE("debug information that is missing or of another build gives no line, and says so") {
  const TempFolder folder;
  const auto copy = [&](const char* name) { return folder.write(name, read_whole(built(name))); };
  const auto in_exe = [&] { return frames_at(copy("spin.exe"), "DA1A8D364000", 0x1000); };
  CHECK_THAT(in_exe(), Catch::StartsWith(":0") && Catch::EndsWith("put spin.pdb beside it"));
  std::string pdb = read_whole(built("spin.pdb"));
  pdb[pdb.find("LLD PDB.")] = 'X';
  folder.write("spin.pdb", pdb);
  CHECK_THAT(in_exe(), Catch::StartsWith(":0") && Catch::EndsWith("spin.pdb is of another build"));

  CHECK_THAT(frames_at(copy("spin"), "4C4C44EA55553144A1C6F2E6D8B580B8", 0x2e0),
             Catch::StartsWith("spin:0") && Catch::EndsWith("run dsymutil on it"));
  CHECK_THAT(frames_at(built("spin"), "", 0x2e0), Catch::Contains("holds several architectures"));
  CHECK_THAT(frames_at(built("spin"), "abcdef", 0x2e0), Catch::Contains("is another build"));
}

TEST_CASE("a binary that is cut or damaged anywhere in its headers is survived") {
  const TempFolder folder;
  const auto [name, start] = GENERATE(table<std::string, std::size_t>(
      {{"spin.exe", 0}, {"spin-dwarf.exe", 0}, {"spin", 0}, {"spin", 0x1000}}));
  const std::string whole = read_whole(built(name));
  std::size_t usable = 0;
  for (std::size_t at = start; at < start + 700; at += 3) {
    for (const std::string& bytes :
         {whole.substr(0, at), std::string(whole).replace(at, 2, "\xff\xff")}) {
      for (const native::ObjectFile& object : native::read_objects(folder.write(name, bytes))) {
        native::SymbolTable(object).find(0x140001000);
        ++usable;
      }
    }
  }
  CHECK(usable > 200);
}

}  // namespace
}  // namespace emberline::test
