#include "core/history/current_code.h"

#include <algorithm>
#include <deque>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/history/comments.h"
#include "core/history/declaring_files.h"
#include "core/history/words.h"
#include "core/io/text_file.h"
#include "core/locate/file_search.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// A scan of the workspace reads no more than this, the nearest files first.
constexpr std::size_t kMostBytesScanned = std::size_t{64} << 20;

std::size_t shared_folders(const fs::path& one, const fs::path& other) {
  const auto end = std::mismatch(one.begin(), one.end(), other.begin(), other.end()).first;
  return static_cast<std::size_t>(std::distance(one.begin(), end));
}

}  // namespace

/// A current text.
struct CurrentCode::Text {
  fs::path path;
  SharedText text;
  /// Null until `outline_of` is called.
  std::shared_ptr<const Outline> outline;
};

/// A recorded file, and the text of the local file that it is now, if there is one.
struct CurrentCode::Home {
  const RecordedFile* file = nullptr;
  Text* now = nullptr;
  /// To that text. A file that is gone without a successor has lost all its functions, as if it
  /// were empty.
  const Route* route = nullptr;
};

CurrentCode::CurrentCode(const RecordedCode& recorded, Options options, std::stop_token stop)
    : recorded_(recorded), options_(std::move(options)), stop_(std::move(stop)) {}

CurrentCode::~CurrentCode() = default;

/// If the file is open under another name, its lines are counted in that document.
fs::path CurrentCode::as_opened(const fs::path& path) const {
  if (options_.documents.contains(path)) return path;
  const fs::path real = real_path(path);
  for (const auto& [opened, text] : options_.documents) {
    if (real_path(opened) == real) return opened;
  }
  return path;
}

CurrentCode::Text* CurrentCode::text_at(const fs::path& path) {
  const auto [entry, is_new] = texts_.try_emplace(path);
  if (!is_new) return entry->second.get();
  const auto document = options_.documents.find(as_opened(path));
  SharedText text = document != options_.documents.end() ? document->second : nullptr;
  if (std::optional<std::string> read = text ? std::nullopt : read_source(path))
    text = std::make_shared<const std::string>(std::move(*read));
  if (text) entry->second = std::make_unique<Text>(path, std::move(text));
  return entry->second.get();
}

const Outline& CurrentCode::outline_of(Text& text) const {
  if (!text.outline) text.outline = recorded_.outlines().get(*text.text, text.path.string(), stop_);
  return *text.outline;
}

bool CurrentCode::is_gone(const RecordedFile& file) {
  return file.home.empty() || !is_file(file.home);
}

const Route& CurrentCode::route(const RecordedFile& file, const Text& to) {
  return routes_
      .try_emplace({file.text.get(), to.text.get()}, *file.text, *to.text, to.path.string())
      .first->second;
}

const CurrentCode::Home& CurrentCode::home_of(Run run, StringId path) {
  std::unique_ptr<Home>& known = homes_[{run, path}];
  if (known) return *known;
  Home home{recorded_.find(run, path, stop_)};
  if (home.file != nullptr) {
    const fs::path& shown = recorded_.files().resolution(path).shown;
    const fs::path now = is_gone(*home.file) ? new_file_of(run, path, nullptr)
                         : shown.empty()     ? home.file->home
                                             : shown;
    if (!now.empty()) home.now = text_at(as_opened(now));
    static const auto nothing = std::make_shared<const std::string>();
    home.route =
        home.now != nullptr
            ? &route(*home.file, *home.now)
            : &route(*home.file,
                     Text{std::string(recorded_.profile().symbols.strings[path]), nothing});
  }
  known = std::make_unique<Home>(home);
  return *known;
}

const PlacedFile* CurrentCode::in_file(const fs::path& path) {
  const auto [entry, is_new] = placed_.try_emplace(path);
  Text* const text = is_new ? text_at(path) : nullptr;
  if (text != nullptr) {
    PlacedFile placed{path, text->text};
    const std::vector<StringId> own = recorded_.files().recorded_paths(path);
    for (const Run run : recorded_.runs()) {
      for (const StringId id : own) {
        const RecordedFile* const file = recorded_.find(run, id, stop_);
        if (file != nullptr)
          add_origin(placed, *text, {run, id, file}, {&route(*file, *text)}, true);
      }
    }
    for (const StringId id : paths_that_may_have_moved_to(*text, own)) {
      for (const Run run : recorded_.runs()) add_moved_code(placed, *text, run, id);
    }
    if (!placed.origins.empty()) entry->second = std::move(placed);
  }
  return entry->second ? &*entry->second : nullptr;
}

/// The recorded paths that have a function which this text declares, and which their own file may
/// have lost. This is judged without Git, so that a file waits for no search but those that concern
/// it.
std::vector<StringId> CurrentCode::paths_that_may_have_moved_to(Text& text,
                                                                const std::vector<StringId>& own) {
  const StringPool& strings = recorded_.profile().symbols.strings;
  const bool is_in_workspace =
      std::ranges::any_of(recorded_.folders(), [&](const fs::path& folder) {
        return is_within(text.path, folder) || is_within(real_path(text.path), real_path(folder));
      });
  std::vector<StringId> paths;
  if (!is_in_workspace) return paths;
  for (const auto& [word, lines] : outline_of(text).declarations()) {
    for (const StringId id : recorded_.homes_of(word, stop_)) {
      const Resolution& resolution = recorded_.files().resolution(id);
      if (!(resolution.own || (resolution.file.empty() && resolution.may_be_own)) ||
          std::ranges::count(own, id) + std::ranges::count(paths, id) > 0 ||
          !is_same_language(strings[id], text.path.string())) {
        continue;
      }
      Text* const home = is_file(resolution.file) ? text_at(resolution.shown) : nullptr;
      const auto has_lost_it = [&, name = word](Run run) {
        const RecordedFile* const file = recorded_.find_known(run, id);
        if (file == nullptr) return outline_of(*home).declarations_of(name).empty();
        return std::ranges::count(route(*file, *home).departed(), name, &DeclaredFunction::word) >
               0;
      };
      if (home == nullptr || std::ranges::any_of(recorded_.runs(), has_lost_it))
        paths.push_back(id);
    }
  }
  return paths;
}

bool CurrentCode::is_successor(const RecordedFile& file, Run run, Text& text) {
  return route(file, text).keeps_most() &&
         !recorded_.had_twin(file, run, real_path(text.path), "", stop_);
}

std::optional<Route> CurrentCode::route_of_function(const RecordedFile& file, Run run,
                                                    const DeclaredFunction& function, Text& to) {
  auto found = Route::of_function(*file.text, function, *to.text, outline_of(to));
  return found && !recorded_.had_twin(file, run, real_path(to.path), function.word, stop_)
             ? found
             : std::nullopt;
}

void CurrentCode::add_moved_code(PlacedFile& placed, Text& text, Run run, StringId path) {
  const RecordedFile* const file = recorded_.find(run, path, stop_);
  if (file == nullptr) return;
  if (is_gone(*file) && is_successor(*file, run, text)) {
    return add_origin(placed, text, {.run = run, .path = path, .file = file, .is_renamed = true},
                      {&route(*file, text)}, true);
  }
  PlacedFile::Origin origin{run, path, file};
  std::deque<Route> routes;
  std::vector<const Route*> used;
  for (const DeclaredFunction& function : home_of(run, path).route->departed()) {
    std::optional<Route> found = route_of_function(*file, run, function, text);
    if (!found) continue;
    used.push_back(&routes.emplace_back(std::move(*found)));
    origin.moved_here.push_back(function.word);
    recorded_.remember_move(
        fmt::format("{} {} {}", index_of(run), index_of(path), function.lines.first), text.path);
  }
  if (!used.empty()) add_origin(placed, text, std::move(origin), used, false);
}

/// Looks for the file that holds a function which has left its own file. Without a function, it
/// looks for the file that has taken the place of one that is gone. The result is empty if there is
/// none.
fs::path CurrentCode::new_file_of(Run run, StringId path, const DeclaredFunction* function) {
  const std::string key = fmt::format("{} {} {}", index_of(run), index_of(path),
                                      function != nullptr ? function->lines.first : 0);
  if (const auto done = scanned_.find(key); done != scanned_.end()) return done->second;
  const RecordedFile* const file = recorded_.find(run, path, stop_);
  const std::string_view recorded = recorded_.profile().symbols.strings[path];
  // A file need not be looked at closely unless it has one of these names.
  std::vector<std::string> words;
  if (function != nullptr) words.push_back(function->word);
  for (const auto& [id, evidence] : recorded_.evidence(run, stop_).at(path).functions) {
    if (function == nullptr && evidence.is_defined_here) words.push_back(evidence.name.word);
  }
  const auto may_hold = [&](std::string_view text) {
    return std::ranges::any_of(
        words, [&](const std::string& word) { return find_word(text, word) != npos; });
  };
  const auto holds = [&](const fs::path& candidate) {
    // An editor may still have a document open whose file is gone.
    Text* const text = is_same_language(recorded, candidate.string()) && is_file(candidate)
                           ? text_at(candidate)
                           : nullptr;
    if (text == nullptr || !may_hold(*text->text) || real_path(candidate) == file->home)
      return false;
    return function != nullptr ? route_of_function(*file, run, *function, *text).has_value()
                               : is_successor(*file, run, *text);
  };
  const auto found = [&](const fs::path& to) {
    recorded_.remember_move(key, to);
    return scanned_[key] = to;
  };

  const std::optional<fs::path> known = recorded_.known_move(key);
  if (known && !known->empty() && holds(*known)) return found(*known);
  for (const auto& [opened, text] : options_.documents) {
    if (holds(opened)) return found(opened);
  }
  if (known && known->empty() && !options_.scans_again) return found({});

  if (!workspace_files_) workspace_files_ = own_files_under(recorded_.folders(), stop_);
  std::vector<fs::path> candidates;
  std::ranges::copy_if(*workspace_files_, std::back_inserter(candidates), [&](const fs::path& one) {
    return is_same_language(recorded, one.string());
  });
  std::ranges::stable_sort(candidates, std::greater(), [&](const fs::path& one) {
    return std::pair(one.filename().string() == base_name(recorded),
                     shared_folders(one, file->home));
  });
  std::size_t bytes = 0;
  for (const fs::path& candidate : candidates) {
    throw_if_stopped(stop_);
    if (holds(candidate)) return found(candidate);
    if (const Text* text = text_at(candidate)) bytes += text->text->size();
    if (bytes > kMostBytesScanned) break;
  }
  return found({});
}

/// Places the frames of one recorded path. With `follows_functions`, there is one route, which is
/// for the whole file, and a function that has left the file is looked for in others.
void CurrentCode::add_origin(PlacedFile& placed, Text& text, PlacedFile::Origin origin,
                             const std::vector<const Route*>& routes, bool follows_functions) {
  using enum FramePlace::Fate;
  const Symbols& symbols = recorded_.profile().symbols;
  const RecordedFile& file = *origin.file;
  const FileEvidence& evidence = recorded_.evidence(origin.run, stop_).at(origin.path);
  const bool stays_as_recorded = origin.run == Run::baseline && !options_.approximates_baseline &&
                                 file.fit.verdict == Fit::Verdict::contradicted;
  const auto fit_of = [&](FunctionId function) {
    if (stays_as_recorded) return FunctionFit{FunctionFit::Kind::approximate};
    return file.is_named ? FunctionFit{} : file.fit.of(function);
  };
  const auto route_for = [&](std::int32_t line) -> const Route* {
    const auto found =
        std::ranges::find_if(routes, [&](const Route* route) { return route->covers(line); });
    return found == routes.end() ? nullptr : *found;
  };

  for (const FrameId id : evidence.frames) {
    const Frame& frame = symbols.frames[id];
    auto& frames = placed.frames[origin.run];
    FramePlace& place = frames.try_emplace(frames.end(), id)->second;
    if (frame.line <= 0) continue;
    const FunctionFit fit = fit_of(frame.function);
    const std::int32_t line = place.recorded_line = fit.place(frame.line);
    place.is_approximate = fit.kind == FunctionFit::Kind::approximate ||
                           std::ranges::binary_search(file.doubtful_lines, line);
    const Route* const route = route_for(line);
    if (route == nullptr) {
      place.fate = origin.moved_here.empty() ? unknown : elsewhere;
    } else if (const LineMap::Target target = route->to(line); target.line != 0) {
      place.fate = target.edited ? edited : same;
      place.line = target.line;
    } else if (const DeclaredFunction* function =
                   follows_functions ? route->departed_at(line) : nullptr;
               function != nullptr && !new_file_of(origin.run, origin.path, function).empty()) {
      place.fate = elsewhere;
      origin.moved_to.insert(new_file_of(origin.run, origin.path, function));
    } else {
      place.fate = removed;
      place.line = route->place_of_removed(line);
    }
  }

  const auto outline = recorded_.outlines().get(*file.text, placed.path.string(), stop_);
  const auto declare = [&](FunctionId id, std::int32_t line) {
    const Route* const route = route_for(line);
    const std::int32_t now = route != nullptr ? route->to(line).line : 0;
    auto& declared = placed.declarations[origin.run];
    if (now != 0) declared.try_emplace(declared.end(), id, outline_of(text).definition(now));
  };
  for (const auto& [id, function] : evidence.functions) {
    if (function.is_defined_here) declare(id, find_declaration(function, fit_of(id), *outline));
  }
  for (const auto& [id, path] : recorded_.declaring_files(stop_)) {
    if (path != origin.path) continue;
    const SpelledName name(symbols.strings[symbols.functions[id].name]);
    declare(id, find_declaration_by_name(name, *outline, symbols.strings[path]));
  }
  placed.may_hide_inlining |= evidence.may_hide_inlining;

  origin.differs = std::ranges::any_of(routes, &Route::differs);
  if (origin.run == Run::baseline) {
    // The first text of the baseline starts with all lines, and each text takes away those that it
    // had.
    const bool is_first =
        std::ranges::count(placed.origins, Run::baseline, &PlacedFile::Origin::run) == 0;
    if (is_first && origin.differs && origin.moved_here.empty()) {
      const auto count = static_cast<std::int32_t>(split_lines(*placed.text).size());
      for (std::int32_t line = 1; line <= count; ++line) placed.added_lines.insert(line);
    }
    for (std::int32_t line = 1; line <= outline->size(); ++line) {
      if (const Route* route = route_for(line)) placed.added_lines.erase(route->to(line).line);
    }
  }
  placed.origins.push_back(std::move(origin));
}

const PlacedFile* CurrentCode::in_recorded_text(Run run, StringId path) {
  const Home& wanted = home_of(run, path);
  if (wanted.file == nullptr) return nullptr;
  const auto [entry, is_new] = placed_recorded_.try_emplace({run, path});
  PlacedFile& placed = entry->second;
  if (!is_new) return &placed;
  placed = {std::string(recorded_.profile().symbols.strings[path]), wanted.file->text, run};
  Text text{wanted.file->home.empty() ? placed.path : wanted.file->home, placed.text};
  // The recorded paths, of both runs, that are one local file now.
  std::set<std::pair<Run, StringId>> together{{run, path}};
  for (const Run other : recorded_.runs()) together.emplace(other, path);
  if (const PlacedFile* now = wanted.now != nullptr ? in_file(wanted.now->path) : nullptr) {
    for (const PlacedFile::Origin& origin : now->origins) {
      if (origin.moved_here.empty()) together.emplace(origin.run, origin.path);
    }
  }
  for (const auto& [other, id] : together) {
    const RecordedFile* const file = recorded_.find(other, id, stop_);
    if (file != nullptr) add_origin(placed, text, {other, id, file}, {&route(*file, text)}, false);
  }
  return &placed;
}

const PlacedFile* CurrentCode::file_of_path(Run run, StringId path) {
  const Text* const now = home_of(run, path).now;
  return now != nullptr ? in_file(now->path) : nullptr;
}

const PlacedFile* CurrentCode::file_of(Run run, FrameId id) {
  const Symbols& symbols = recorded_.profile().symbols;
  // A view's own frames, such as those for groups, come after the profile's.
  if (index_of(id) >= symbols.frames.size()) return nullptr;
  const Frame& frame = symbols.frames[id];
  const Home& home = home_of(run, frame.file);
  if (home.file == nullptr) return nullptr;
  const std::int32_t known_line = frame.line > 0 ? frame.line : symbols.function_of(id).start_line;
  const DeclaredFunction* const function =
      home.route->departed_at(home.file->fit.of(frame.function).place(known_line));
  const fs::path moved = function != nullptr ? new_file_of(run, frame.file, function) : fs::path();
  const PlacedFile* const placed =
      moved.empty() ? file_of_path(run, frame.file) : in_file(as_opened(moved));
  return placed != nullptr && placed->frames[run].contains(id) ? placed : nullptr;
}

}  // namespace emberline
