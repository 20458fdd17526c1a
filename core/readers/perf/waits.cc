#include "core/readers/perf/waits.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/readers/common/affixes.h"
#include "core/readers/common/text_table.h"

namespace emberline::perf {
namespace {

constexpr std::string_view kPreempted = "waiting for a CPU";
constexpr std::string_view kBlocked = "blocked";

std::string_view state_of(std::string_view letters) {
  if (letters.starts_with('R')) return kPreempted;
  if (letters.starts_with('S') || letters.starts_with('I')) return "sleeping";
  if (letters.starts_with('D')) return "in the kernel, as for a disk";
  return letters.starts_with('T') || letters.starts_with('t') ? "stopped" : kBlocked;
}

/// Returns the word that follows the last `key` in `text`.
std::string_view word_after(std::string_view text, std::string_view key) {
  const std::size_t at = text.rfind(key);
  text = at == npos ? "" : text.substr(at + key.size());
  return take_word(text);
}

/// Returns the thread's id in one side of a switch, which perf prints as `next_comm=app
/// next_pid=41 next_prio=120` or as `app:41 [120]`.
std::optional<std::int64_t> id_in(std::string_view side) {
  if (side.find("_pid=") != npos) return parse_integer(word_after(side, "_pid="));
  return parse_integer(word_after(side.substr(0, side.find(" [")), ":"));
}

bool counts_switches(std::string_view event) {
  event = event.substr(0, event.find_first_of(":/"));
  return event == "context-switches" || event == "cs";
}

}  // namespace

std::int64_t Waits::thread_of(const Header& header) const {
  const std::int64_t id = parse_integer(header.thread).value_or(0);
  const auto known = kernel_ids_.find(id);
  return known == kernel_ids_.end() ? id : known->second;
}

void Waits::read(const Header& header) {
  time_ = header.time_nanos;
  leaving_.reset();
  if (!time_) return;
  if (*time_ == kSummedTime) {
    has_summed_waits_ = true;
    time_ = first_time_;
  } else if (std::string_view rest = header.rest; take_prefix(rest, "PERF_RECORD_SWITCH")) {
    take_prefix(rest, "_CPU_WIDE");
    if (take_word(rest) == "IN") return come_back(thread_of(header), *time_);
    const auto wait = open_.find(thread_of(header));
    if (wait != open_.end() && take_word(rest) == "preempt") wait->second.state = kPreempted;
  } else if (header.event.starts_with("sched:sched_switch")) {
    read_switch(header, *time_);
  } else if (header.event == kOffCpuEvent) {
    // Since version 6.15, perf writes a long wait by itself, at the time when it ends.
    time_ = saturating_add(*time_, -header.period.value_or(0));
  } else if (header.period.value_or(1) == 1 && counts_switches(header.event)) {
    leaving_ = thread_of(header);
    state_ = kBlocked;
  }
}

void Waits::read_switch(const Header& header, std::int64_t time) {
  const std::size_t arrow = std::min(header.rest.find(" ==> "), header.rest.size());
  const std::string_view from = header.rest.substr(0, arrow);
  if (const std::optional<std::int64_t> next = id_in(header.rest.substr(arrow)))
    come_back(*next, time);
  leaving_ = id_in(from).value_or(thread_of(header));
  state_ = state_of(word_after(from, from.find("prev_state=") != npos ? "prev_state=" : "] "));
  if (const std::optional<std::int64_t> id = parse_integer(header.thread); id && id != leaving_) {
    if (kernel_ids_.insert_or_assign(*id, *leaving_).second) held_.add(64);
  }
}

void Waits::come_back(std::int64_t thread, std::int64_t time) {
  const auto wait = open_.find(thread);
  if (wait == open_.end()) return;
  held_.keep(ended_, wait->second).nanos = elapsed(wait->second.start, time);
  open_.erase(wait);
}

void Waits::add_sample(StackId stack, LabelSetId labels) {
  const std::size_t sample = out_.samples().size();
  samples_.add(stack, labels, time_);
  if (!first_time_) first_time_ = time_;
  if (!leaving_ || !time_) return;
  starts_with_wait_ |= sample == 0;
  // Thread 0 is each core's idle task, and -1 is one that has ended.
  if (*leaving_ > 0 && !open_.insert_or_assign(*leaving_, Wait{sample, *time_, 0, state_}).second)
    ++endless_;
}

void Waits::add_ended_waits() {
  const std::size_t metric = samples_.metric(kOffCpuMetric, "nanoseconds");
  if (starts_with_wait_) out_.metadata().default_metric = kOffCpuMetric;
  SampleTable& table = out_.samples();
  std::map<std::pair<LabelSetId, std::string_view>, LabelSetId> with_state;
  for (const Wait& wait : ended_) {
    table.values[metric][wait.sample] = wait.nanos;
    LabelSetId& labels = table.labels[wait.sample];
    const auto [entry, is_new] = with_state.try_emplace({labels, wait.state});
    if (is_new) entry->second = out_.with_label(labels, out_.text_label("state", wait.state));
    labels = entry->second;
  }
}

void Waits::finish(Warnings& warnings) {
  const auto measured = std::ranges::find(out_.metrics(), kOffCpuMetric, &Metric::name);
  if (measured != out_.metrics().end()) {
    measured->has_times = !has_summed_waits_;
    return;
  }
  if (!ended_.empty()) add_ended_waits();
  // A thread that is pushed aside as it leaves can have two samples for one wait.
  if (endless_ <= ended_.size() / 10) return;
  warnings.note(fmt::format(
      "{} of {} waits have no end in it, so {}; record with `--switch-events`, and print with "
      "`--show-switch-events`",
      endless_, endless_ + ended_.size(),
      ended_.empty() ? "it has no time off the CPU" : "off_cpu is too low"));
}

}  // namespace emberline::perf
