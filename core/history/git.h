#pragma once
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/input.h"
#include "core/tools/tool.h"

// Reads Git repositories with the user's own `git`. Only plumbing commands that read objects are
// run. These never start a hook, a filter, a pager or a diff program, and every transport is turned
// off, so a partial clone fetches nothing. Paths and revisions go through standard input, where
// they cannot be taken for options. Any function here throws `Error` if Git fails.
namespace emberline {

struct Commit {
  /// The full hash.
  std::string id;
  /// When it was committed, in seconds since the Unix epoch.
  std::int64_t time = 0;
  /// The first line of its message. Only `ObjectReader::commit` fills this in.
  std::string subject;
};

/// A working tree, which may be a linked worktree or a submodule.
class Repository {
 public:
  /// The repository whose working tree holds `path`, which need not exist. It is absent if there is
  /// none, if Git is not installed, or if the options forbid running it.
  static std::optional<Repository> around(const std::filesystem::path& path,
                                          const ToolOptions& options);

  const std::filesystem::path& root() const { return root_; }
  /// A file's path as Git spells it.
  std::string relative(const std::filesystem::path& file) const;

  /// A text that changes whenever the repository gains a commit, by a commit, a fetch or otherwise.
  std::string state(const std::stop_token& stop) const;
  bool is_shallow(const std::stop_token& stop) const;
  /// The path in the commit `older` of the file that is `path` in `newer`, if it was renamed.
  std::optional<std::string> renamed_from(const std::string& path, const Commit& older,
                                          const Commit& newer, const std::stop_token& stop) const;
  /// The paths of all files in a commit.
  std::vector<std::string> files_in(const Commit& commit, const std::stop_token& stop) const;

  std::unique_ptr<ToolRun> start(std::vector<std::string> arguments,
                                 std::optional<std::string> input,
                                 const std::stop_token& stop) const;

 private:
  Repository(Tool git, std::filesystem::path root) : git_(std::move(git)), root_(std::move(root)) {}

  std::string output_of(std::vector<std::string> arguments, const std::stop_token& stop) const;

  Tool git_;
  std::filesystem::path root_;
};

/// The commits of all branches, tags and stashes, newest first. Git lists only as many as are read.
class CommitWalk {
 public:
  CommitWalk(const Repository& repository, const std::stop_token& stop);
  std::optional<Commit> next();

 private:
  Input in_;
};

/// Looks objects up in one `git cat-file` process for each kind of question.
class ObjectReader {
 public:
  ObjectReader(Repository repository, std::stop_token stop);
  ~ObjectReader();

  /// The id of the object for each name, such as `COMMIT:PATH`. It is empty where there is none.
  std::vector<std::string> ids(std::span<const std::string> names);
  /// The text of a file, decoded as `read_source` does. It is absent if there is no such file.
  std::optional<std::string> source(const std::string& name);
  /// The commit that a revision such as `v1.2` or `HEAD~3` names, if there is one.
  std::optional<Commit> commit(const std::string& revision);

 private:
  struct Process;
  struct Object {
    std::string id;
    std::string bytes;
  };
  Process& started(std::unique_ptr<Process>& process, const char* mode);
  std::optional<Object> read(const std::string& name, std::string_view type);

  Repository repository_;
  std::stop_token stop_;
  std::unique_ptr<Process> checker_;
  std::unique_ptr<Process> reader_;
};

}  // namespace emberline
