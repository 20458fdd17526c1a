#include "daemon/record/parts.h"

#include <algorithm>
#include <map>
#include <set>
#include <thread>

#include <fmt/format.h>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/model/times.h"
#include "core/platform/process_list.h"
#include "core/readers/common/samples.h"

namespace emberline::record {
namespace {

namespace fs = std::filesystem;

std::string name_of_part(const fs::path& file) {
  const std::string name = file.filename().string();
  return name.substr(0, name.find('.'));
}

std::string process_of_part(const fs::path& file) {
  static const Regex kFirstNumber(R"(\d+)", "");
  return kFirstNumber.fill(name_of_part(file), R"(\0)").value_or("");
}

/// A process that outlives the command has just been hung up on, and may still be writing its part.
void await_stragglers(const Session& session) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  for (const char* folder : {"about", "parts"}) {
    for (const fs::path& file : files_in(session.work() / folder)) {
      const std::int32_t id = parse_integer<std::int32_t>(process_of_part(file)).value_or(0);
      while (id != 0 && platform::process_facts(id) && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(10ms);
    }
  }
}

/// Gives the samples of parts the same kind of labels, whichever profiler wrote them.
class Labeller {
 public:
  Labeller(const Session& session, std::string_view runtime) : runtime_(runtime) {
    for (const fs::path& file : files_in(session.work() / "about"))
      abouts_[name_of_part(file)] = from_json<About>(read_json_object(file));
    if (runtime == "native" || runtime == "custom") {
      const auto attached = platform::process_facts(session.pid);
      runtime_ = attached ? attached->program.filename().string() : "";
    }
  }

  /// The names of the processes that began a profile, which is none of `parts`.
  Words lost(const std::vector<fs::path>& parts) const {
    std::set<std::string> saved;
    for (const fs::path& part : parts) saved.insert(name_of_part(part));
    Words names;
    for (const auto& [name, about] : abouts_) {
      if (about.promises_profile && !saved.contains(name)) names.push_back(about.process);
    }
    return names;
  }

  void relabel(const fs::path& part, Profile& profile) const {
    const Threads threads(profile);
    StringPool& strings = profile.symbols.strings;
    LabelSets sets{.starts = {0}};
    for (const LabelSetId set : profile.label_sets.all()) {
      const Thread thread = completed(threads.all[threads.of[set]], threads, part);
      for (const Label& label : profile.label_sets[set]) {
        const std::string_view key = strings[label.key];
        if (key != "process" && key != "thread" && key != "tid") sets.labels.push_back(label);
      }
      for (const auto& [key, text] :
           {std::pair{"process", thread.process}, {"thread", thread.name}, {"tid", thread.tid}}) {
        if (!text.empty()) sets.labels.push_back({strings.intern(key), strings.intern(text)});
      }
      sets.starts.push_back(static_cast<std::uint32_t>(sets.labels.size()));
    }
    profile.label_sets = std::move(sets);
  }

 private:
  About about(const std::string& name) const {
    const auto found = abouts_.find(name);
    return found == abouts_.end() ? About{} : found->second;
  }

  Thread completed(Thread thread, const Threads& all, const fs::path& part) const {
    // py-spy names a thread as in `Process 12 Thread 13 "MainThread"`.
    static const Regex kTrack(R"re(^Process (\d+) Thread (\S+) "(.*)"$)re", "");
    // Callgrind ends a file's name with the thread's number.
    static const Regex kCallgrindThread(R"(\.callgrind.*-0*(\d+)$)", "");
    if (const auto process = kTrack.fill(thread.name, R"(\1)")) {
      thread = {.name = *kTrack.fill(thread.name, R"(\3)"),
                .process = *process,
                .tid = *kTrack.fill(thread.name, R"(\2)")};
      // py-spy learns names from the module `threading`, if that is loaded when it first looks.
      if (thread.name.empty() && thread.tid == thread.process) thread.name = "MainThread";
    }
    const About own = about(name_of_part(part));
    if (thread.name.empty()) thread.name = thread.tid.empty() ? own.thread : thread.tid;
    if (thread.name.empty())
      thread.name = kCallgrindThread.fill(part.filename().string(), R"(thread \1)").value_or("");
    if (!thread.process.empty() && !is_digits(thread.process)) return thread;

    const std::string id = thread.process.empty() ? process_of_part(part) : thread.process;
    // perf names only threads, and a process has the name of its first.
    const auto first = std::ranges::find(all.all, id, &Thread::tid);
    std::string name = about(id).process;
    if (name.empty()) name = own.process;
    if (name.empty()) name = runtime_.empty() && first != all.all.end() ? first->name : runtime_;
    thread.process = process_label(name, id);
    return thread;
  }

  std::string runtime_;
  std::map<std::string, About> abouts_;
};

}  // namespace

std::optional<Profile> gather_parts(Session& session, std::string_view runtime,
                                    LoadRequest request) {
  if (session.pid == 0) await_stragglers(session);
  std::vector<fs::path> parts = files_in(session.work() / "parts");
  std::erase_if(
      parts, [](const fs::path& file) { return stamp_of(file).value_or(FileStamp{}).size == 0; });
  const Labeller labeller(session, runtime);
  if (const Words lost = labeller.lost(parts); !lost.empty()) {
    session.notes.push_back(
        fmt::format("{} missing, having been killed before saving a profile: {}{}",
                    lost.size() == 1 ? "one process or thread is"
                                     : fmt::format("{} processes or threads are", lost.size()),
                    quoted_excerpt(lost.front()), lost.size() == 1 ? "" : " and others"));
  }
  if (parts.empty()) return std::nullopt;
  request.sources = parts;
  Warnings warnings;
  Profile profile = load_parts(
      std::move(request), [&](std::size_t i, Profile& part) { labeller.relabel(parts[i], part); },
      warnings);
  session.notes = session.notes + texts_of(warnings.list());
  return profile;
}

}  // namespace emberline::record
