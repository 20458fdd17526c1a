#include "daemon/methods/commands.h"

#include <cstdlib>

#include "core/base/text.h"
#include "core/io/uri.h"
#include "daemon/editor/inline_costs.h"
#include "daemon/fetch/fetch.h"

namespace emberline {
namespace {

constexpr const char* kOpen = "emberline.open";
constexpr const char* kClose = "emberline.close";
constexpr const char* kSetView = "emberline.setView";
constexpr const char* kToggle = "emberline.toggleAnnotations";

/// A file in `folder` is preferred to an address of the same form, such as `run:8080`.
std::string resolve_input(const std::string& input, const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / uri_to_path(input);
  std::error_code missing;
  return is_remote(input) && !std::filesystem::exists(file, missing) ? input : file.string();
}

}  // namespace

std::vector<std::string> Commands::names() {
  return {kOpen, kClose, kSetView, kToggle, std::string(kShowCallers)};
}

Work<Commands::Steps> Commands::execute(const CommandParams& params) {
  const std::vector<Json> arguments = params.arguments.value_or(std::vector<Json>{});
  const Json first = arguments.empty() ? Json() : arguments.front();
  if (params.command == kOpen) {
    OpenParams request;
    if (first.is_object()) {
      decode(first, request, "arguments[0]");
    } else {
      decode(to_json(arguments), request.sources, "arguments");
    }
    return {Lane::background, open(request, {})};
  }
  if (params.command == kShowCallers) return {Lane::background, show_callers(first)};
  if (params.command == kSetView) {
    return {Lane::background, set_view(options_or_defaults<View>(first, "arguments[0]"))};
  }
  if (params.command == kClose) {
    if (const auto shown = state_.workspace.context().profile) state_.profiles.close(*shown);
  } else if (params.command == kToggle) {
    Settings settings = state_.workspace.settings();
    settings.annotations.enabled = !settings.annotations.enabled;
    state_.workspace.set_settings(std::move(settings));
  } else {
    throw bad_field("command", "there is no command " + quoted_excerpt(params.command));
  }
  return {Lane::loop, [](const std::stop_token&) -> Finish { return [] { return Json(); }; }};
}

Commands::Steps Commands::open(OpenParams params, const View& view) {
  if (const auto& folders = state_.workspace.folders(); !folders.empty()) {
    for (auto* side : {&params.sources, &params.base}) {
      for (std::string& input : *side) input = resolve_input(input, folders.front());
    }
  }
  params.awaits_symbols = true;
  const OpenSteps load = open_profile(state_, std::move(params));
  return [this, view, load](const std::stop_token& stop) -> Finish {
    return [this, view, store = load(stop)] {
      const Opened opened = store();
      const ProfileId replaced = std::exchange(last_opened_, opened.profile);
      state_.workspace.set_context({opened.profile, view});
      if (state_.profiles.all().contains(replaced)) state_.profiles.close(replaced);
      return to_json(opened);
    };
  };
}

ShownProfile Commands::shown_profile() const {
  std::optional<ShownProfile> shown = state_.workspace.shown_profile();
  if (!shown) throw bad_field("command", "no profile is open; open one with emberline.open");
  return std::move(*shown);
}

Commands::Steps Commands::set_view(const View& view) {
  return [this, view, from = shown_profile()](const std::stop_token& stop) -> Finish {
    // The view is tried first, so that a mistake in it fails this command and not every hover.
    from.analyze(view, stop);
    return [this, view, id = from.opened().profile] {
      state_.workspace.set_context({id, view});
      return Json();
    };
  };
}

Commands::Steps Commands::show_callers(const Json& argument) {
  CallersTarget target;
  decode(argument, target, "arguments[0]");
  const FrameKey key = std::strtoll(target.key.c_str(), nullptr, 10);
  return [this, key, from = shown_profile()](const std::stop_token& stop) -> Finish {
    state_.server.notify<ShowMessage>({ShownMessage::kInfo, callers_text(from, key, stop)});
    return [] { return Json(); };
  };
}

}  // namespace emberline
