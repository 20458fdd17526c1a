#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>
#include <thread>
#include <utility>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <libproc.h>
#endif

#include "core/platform/process.h"
#include "core/platform/spawn_posix.h"

namespace emberline::platform {
namespace {

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> children;
#ifdef __APPLE__
  constexpr std::size_t kMostChildren = 4096;
  children.resize(kMostChildren);
  proc_listchildpids(parent, children.data(), static_cast<int>(kMostChildren * sizeof(pid_t)));
  std::erase(children, 0);
#else
  namespace fs = std::filesystem;
  std::error_code error;
  for (fs::directory_iterator thread("/proc/" + std::to_string(parent) + "/task", error);
       !error && thread != fs::directory_iterator(); thread.increment(error)) {
    std::ifstream list(thread->path() / "children");
    for (pid_t child = 0; list >> child;) children.push_back(child);
  }
#endif
  return children;
}

}  // namespace

void posix::kill_tree(pid_t root) {
  std::vector<pid_t> tree{root};
  for (std::size_t next = 0; next < tree.size(); ++next) {
    // A stopped process starts no more children, and the ids of those that it has stay theirs.
    kill(tree[next], SIGSTOP);
    for (const pid_t child : children_of(tree[next])) tree.push_back(child);
  }
  for (const pid_t process : tree) kill(process, SIGKILL);
}

struct ChildProcess::State {
  pid_t id = 0;
  std::optional<int> status;
};

ChildProcess::ChildProcess(const std::filesystem::path& program,
                           const std::vector<std::string>& arguments, const Variables& variables)
    : state_(std::make_unique<State>()) {
  const posix::ExecLists lists(program, arguments, variables);
  posix::Pipe input;
  posix::Pipe output;
  posix::Pipe errors;

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.reader(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.writer(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.writer(), STDERR_FILENO);
  // We ignore these signals, and the program would inherit that.
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  sigaddset(&restored, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &restored);
#ifdef __APPLE__
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_CLOEXEC_DEFAULT);
#else
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
#endif
  const int error = posix_spawn(&state_->id, program.c_str(), &actions, &attributes,
                                lists.arguments(), lists.variables());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());

  pipes_ = {std::exchange(input.writer(), kNoHandle), std::exchange(output.reader(), kNoHandle),
            std::exchange(errors.reader(), kNoHandle)};
}

ChildProcess::~ChildProcess() {
  if (wait({})) return;
  // The tree has no process group of its own: it stays in ours, so that Ctrl+C, and a client that
  // kills our group, reach it too.
  posix::kill_tree(state_->id);
  while (waitpid(state_->id, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<int> ChildProcess::wait(std::chrono::milliseconds patience) {
  constexpr std::chrono::microseconds kAskEvery{100};
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!state_->status) {
    int status = 0;
    // This fails if our own parent has left SIGCHLD ignored. The status is lost then, and counts as
    // 0.
    if (waitpid(state_->id, &status, WNOHANG) != 0) {
      state_->status = posix::shell_status(status);
    } else if (std::chrono::steady_clock::now() >= deadline) {
      break;
    } else {
      std::this_thread::sleep_for(kAskEvery);
    }
  }
  return state_->status;
}

}  // namespace emberline::platform
