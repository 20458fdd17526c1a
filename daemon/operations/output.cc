#include "daemon/operations/output.h"

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/pending_file.h"
#include "core/platform/files.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;
using platform::File;

bool is_same_file(const fs::path& output, const fs::path& input) {
  if (is_standard_output(output)) {
    return input == "-" ? File::standard_output().is_same_file(File::standard_input())
                        : File::standard_output().is_same_file(input);
  }
  if (input == "-") return File::standard_input().is_same_file(output);
  std::error_code missing;
  return fs::is_regular_file(output, missing) && fs::equivalent(output, input, missing);
}

}  // namespace

bool is_standard_output(const fs::path& output) { return output.empty() || output == "-"; }

void refuse_to_overwrite(const fs::path& output, const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    if (!is_same_file(output, input)) continue;
    throw bad_field("output",
                    fmt::format("the output would overwrite the input {}; choose another file",
                                printable(input.string())));
  }
}

void write_output(const fs::path& output, const std::vector<fs::path>& inputs,
                  const std::function<void(const Sink&)>& write) try {
  refuse_to_overwrite(output, inputs);
  std::error_code error;
  // A device is written in place, since a rename would replace the device itself.
  if (is_standard_output(output) || fs::is_other(output, error)) {
    const File stream =
        is_standard_output(output) ? File::standard_output() : File::open_for_writing(output);
    return write([&](std::string_view bytes) { stream.write(bytes); });
  }
  if (fs::is_directory(output, error) || !output.has_filename()) {
    throw bad_field("output", printable(output.string()) + " is a folder; name a file");
  }
  // A link stays a link, and the file that it names is replaced.
  const fs::path target = fs::is_symlink(output, error) ? fs::canonical(output, error) : output;
  PendingFile file(target.empty() ? output : target);
  write([&](std::string_view bytes) { file.write(bytes); });
  file.commit();
} catch (const std::system_error& cause) {
  throw cannot_write(is_standard_output(output) ? "standard output" : output, cause);
}

}  // namespace emberline
