#include "core/history/git.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/io/text_file.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// Git answers each of our questions at once, unless a disk or a network share hangs.
constexpr double kMostSecondsOfSilence = 20;

/// Unlike `Lines`, this never waits for more than the line, which a conversation depends on.
std::optional<std::string> read_reply_line(Input& in) {
  std::string_view window = in.peek(1);
  while (window.find('\n') == npos) {
    const std::size_t seen = window.size();
    window = in.peek(seen + 1);
    if (window.size() == seen) {
      if (!in.damage().empty()) throw bad_input(in.damage());
      return std::nullopt;
    }
  }
  std::string line(window.substr(0, window.find('\n')));
  in.skip(line.size() + 1);
  return line;
}

/// The start of `cat-file`'s answer: `ID TYPE SIZE`, or else the name and a word such as `missing`.
struct ObjectHeader {
  explicit ObjectHeader(Input& in) {
    const std::optional<std::string> line = read_reply_line(in);
    if (!line) throw bad_input("git ended before it had answered");
    const std::vector<std::string_view> parts = split(*line, ' ');
    const auto number = parse_integer<std::size_t>(parts.back());
    if (parts.size() != 3 || !number) return;
    id = parts[0];
    type = parts[1];
    size = *number;
  }

  std::string id;
  std::string type;
  std::size_t size = 0;
};

/// A name with a line end in it would be two questions.
std::string question_for(const std::string& name) {
  return name.find_first_of(std::string_view("\n\r\0", 3)) == npos ? name + "\n" : "\n";
}

}  // namespace

std::optional<Repository> Repository::around(const fs::path& path, const ToolOptions& options) {
  std::error_code ignored;
  fs::path root = path;
  // In a linked worktree or a submodule, `.git` is a file.
  while (!fs::exists(root / ".git", ignored)) {
    if (!root.has_relative_path()) return std::nullopt;
    root = root.parent_path();
  }
  std::optional<Tool> git = find_tool({"git"}, options);
  if (!git) return std::nullopt;
  git->timeout = std::min(git->timeout, kMostSecondsOfSilence);
  git->variables = {{"GIT_ALLOW_PROTOCOL", "none"},
                    {"GIT_NO_LAZY_FETCH", "1"},
                    {"GIT_TERMINAL_PROMPT", "0"},
                    {"GIT_OPTIONAL_LOCKS", "0"},
                    // Otherwise `rev-list` makes one system call for each commit.
                    {"GIT_FLUSH", "0"},
                    // These are set when we run inside a hook, and would name another repository.
                    {"GIT_DIR", std::nullopt},
                    {"GIT_COMMON_DIR", std::nullopt},
                    {"GIT_WORK_TREE", std::nullopt},
                    {"GIT_INDEX_FILE", std::nullopt},
                    {"GIT_OBJECT_DIRECTORY", std::nullopt}};
  return Repository(std::move(*git), std::move(root));
}

std::string Repository::relative(const fs::path& file) const {
  return file.lexically_relative(root_).generic_string();
}

std::unique_ptr<ToolRun> Repository::start(std::vector<std::string> arguments,
                                           std::optional<std::string> input,
                                           const std::stop_token& stop) const {
  arguments.insert(arguments.begin(), {"-C", root_.string(), "-c", "core.fsmonitor=false"});
  return std::make_unique<ToolRun>(git_, arguments, std::move(input), stop);
}

std::string Repository::output_of(std::vector<std::string> arguments,
                                  const std::stop_token& stop) const {
  Input in(start(std::move(arguments), "", stop), stop);
  std::string output;
  for (; !in.at_end(); in.skip(in.peek(1).size())) output += in.peek(1);
  if (!in.damage().empty()) throw bad_input(in.damage());
  return output;
}

std::string Repository::state(const std::stop_token& stop) const {
  const std::string tips =
      output_of({"rev-parse", "--is-shallow-repository", "--all", "HEAD"}, stop);
  // A shallow clone can be deepened without any change to its branches.
  return tips.starts_with("true") ? tips + output_of({"rev-list", "--count", "--all"}, stop) : tips;
}

bool Repository::is_shallow(const std::stop_token& stop) const {
  return output_of({"rev-parse", "--is-shallow-repository"}, stop).starts_with("true");
}

std::optional<std::string> Repository::renamed_from(const std::string& path, const Commit& older,
                                                    const Commit& newer,
                                                    const std::stop_token& stop) const try {
  const std::string output =
      output_of({"diff-tree", "-r", "-z", "--no-ext-diff", "--no-textconv", "--find-renames=40%",
                 "--diff-filter=R", "--name-status", older.id, newer.id},
                stop);
  // Each rename is three fields: a status, the old path and the new path.
  const std::vector<std::string_view> fields = split(output, '\0');
  for (std::size_t at = 0; at + 2 < fields.size(); at += 3) {
    if (fields[at + 2] == path) return std::string(fields[at + 1]);
  }
  return std::nullopt;
} catch (const Error& error) {
  // A root commit has no parent, and a partial clone may lack the files to compare.
  if (error.kind() == ErrorKind::cancelled) throw;
  return std::nullopt;
}

std::vector<std::string> Repository::files_in(const Commit& commit,
                                              const std::stop_token& stop) const {
  const std::string output = output_of({"ls-tree", "-r", "-z", "--name-only", commit.id}, stop);
  const std::vector<std::string_view> paths = split(output, '\0');
  return {paths.begin(), paths.end() - 1};
}

CommitWalk::CommitWalk(const Repository& repository, const std::stop_token& stop)
    : in_(repository.start({"rev-list", "--timestamp", "--exclude=refs/notes/*", "--all"}, "",
                           stop),
          stop) {}

std::optional<Commit> CommitWalk::next() {
  const std::optional<std::string> line = read_reply_line(in_);
  if (!line) return std::nullopt;
  const std::size_t space = line->find(' ');
  return Commit{line->substr(space + 1),
                parse_integer<std::int64_t>(line->substr(0, space)).value_or(0)};
}

struct ObjectReader::Process {
  Process(std::unique_ptr<ToolRun> started, const std::stop_token& stop)
      : run(*started), in(std::move(started), stop) {}

  ToolRun& run;
  Input in;
};

ObjectReader::ObjectReader(Repository repository, std::stop_token stop)
    : repository_(std::move(repository)), stop_(std::move(stop)) {}

ObjectReader::~ObjectReader() = default;

ObjectReader::Process& ObjectReader::started(std::unique_ptr<Process>& process, const char* mode) {
  if (!process) {
    process = std::make_unique<Process>(repository_.start({"cat-file", mode}, std::nullopt, stop_),
                                        stop_);
  }
  return *process;
}

std::vector<std::string> ObjectReader::ids(std::span<const std::string> names) {
  std::vector<std::string> found;
  if (names.empty()) return found;
  std::string questions;
  for (const std::string& name : names) questions += question_for(name);
  Process& process = started(checker_, "--batch-check");
  process.run.write(std::move(questions));
  while (found.size() < names.size()) found.push_back(ObjectHeader(process.in).id);
  return found;
}

std::optional<ObjectReader::Object> ObjectReader::read(const std::string& name,
                                                       std::string_view type) {
  Process& process = started(reader_, "--batch");
  process.run.write(question_for(name));
  const ObjectHeader header(process.in);
  if (header.id.empty()) return std::nullopt;
  if (header.size > kLargestSource) {
    reader_.reset();
    return std::nullopt;
  }
  // A line end follows the object.
  const std::string_view bytes = process.in.peek(header.size + 1);
  if (bytes.size() <= header.size) throw bad_input("git ended before it had answered");
  Object object{header.id, std::string(bytes.substr(0, header.size))};
  process.in.skip(header.size + 1);
  return header.type == type ? std::optional(std::move(object)) : std::nullopt;
}

std::optional<std::string> ObjectReader::source(const std::string& name) {
  std::optional<Object> blob = read(name, "blob");
  return blob ? decode_source(std::move(blob->bytes)) : std::nullopt;
}

std::optional<Commit> ObjectReader::commit(const std::string& revision) {
  const std::optional<Object> object = read(revision + "^{commit}", "commit");
  if (!object) return std::nullopt;
  Commit commit{object->id};
  bool in_message = false;
  for (const std::string_view line : split(object->bytes, '\n')) {
    if (in_message) {
      commit.subject = repair_utf8(line);
      break;
    }
    in_message = line.empty();
    // `committer NAME <ADDRESS> SECONDS ZONE`.
    if (line.starts_with("committer ")) {
      const std::vector<std::string_view> parts = split(line, ' ');
      commit.time = parse_integer<std::int64_t>(parts[parts.size() - 2]).value_or(0);
    }
  }
  return commit;
}

}  // namespace emberline
