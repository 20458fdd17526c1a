#pragma once
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/platform/process_list.h"

// Works out what runs a command's code, which decides the profiler. A runtime is one of `go`,
// `python`, `node`, `julia`, `java`, `dotnet` and `native`.
namespace emberline::record {

/// A program's name without its folder, its version and Windows's ending: `python` for
/// `C:\env\Python3.13.exe`.
std::string plain_program_name(std::string_view program);

/// The runtime of a program that is known by its name, such as `pytest`, or else empty.
std::string_view runtime_of_program(std::string_view program);
/// The runtime of a source file or an archive by its ending, such as `.py`, or else empty.
std::string_view runtime_of_script(std::string_view file);

/// The words of a script's `#!` line, without a leading `env`. There are none if it has no such
/// line.
std::vector<std::string> shebang_of(const std::filesystem::path& script);

/// `program` is the file that the command's first word names. A shell script, or a command such as
/// `sh -c` or `env`, has the runtime that it mentions most.
std::string_view runtime_of_command(const std::vector<std::string>& command,
                                    const std::filesystem::path& program);

/// The runtime whose profiler can attach to a running process.
std::string_view runtime_of_process(const platform::ProcessFacts& process);

/// The index of the word that tells a tool what to do: 2 in `cargo +nightly test`. It is the
/// command's size if that is none of `wanted`.
std::size_t subcommand_in(const std::vector<std::string>& command,
                          std::initializer_list<std::string_view> wanted);

/// A short name for a recording of the command, such as `mix.js` or `npm test`.
std::string name_of_command(const std::vector<std::string>& command);

}  // namespace emberline::record
