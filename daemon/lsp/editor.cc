#include "daemon/lsp/editor.h"

#include <algorithm>
#include <cstdlib>

#include "core/base/text.h"
#include "core/source/text_file.h"
#include "core/source/uri.h"
#include "daemon/handlers/profiles.h"
#include "daemon/lsp/features.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOpen = "emberline.open";
constexpr std::string_view kClose = "emberline.close";
constexpr std::string_view kSetView = "emberline.setView";
constexpr std::string_view kToggle = "emberline.toggleAnnotations";

/// Back on the event loop: gives a command's result.
using Finish = Router::Finish;

/// The value that a JSON pointer names; null if there is none.
Json value_at(const std::optional<Json>& json, std::string_view pointer) {
  boost::json::error_code ignored;
  const Json* value = json ? json->find_pointer(pointer, ignored) : nullptr;
  return value == nullptr ? Json() : *value;
}

/// Anything but an object stands for the defaults, since Lua writes an empty one as `[]`.
template <class Options>
Options options_of(const Json& json, const std::string& field) {
  Options options;
  if (json.is_object()) decode(json, options, field);
  return options;
}

void add_folders(std::vector<fs::path>& folders, const std::vector<WorkspaceFolder>& added) {
  for (const WorkspaceFolder& folder : added) {
    if (folder.uri.starts_with("file:")) folders.push_back(uri_to_path(folder.uri));
  }
}

/// What the client can do and has asked for, and the commands that it may send.
class Editor {
 public:
  explicit Editor(Workspace& workspace)
      : workspace_(workspace), server_(workspace.services().server) {}

  InitializeResult initialize(const InitializeParams& params) {
    options_ = options_of<InitializationOptions>(value_at(params.initialization_options, ""),
                                                 "initializationOptions");
    std::vector<fs::path> folders;
    add_folders(folders, params.workspace_folders.value_or(std::vector<WorkspaceFolder>{}));
    if (folders.empty() && params.root_uri) add_folders(folders, {{*params.root_uri}});
    workspace_.set_folders(std::move(folders));
    workspace_.set_settings(options_);
    const auto supports = [&](std::string_view pointer) {
      return value_at(params.capabilities, pointer) == Json(true);
    };
    refreshes_hints_ = options_.inlay_hints && supports("/workspace/inlayHint/refreshSupport");
    refreshes_lenses_ = supports("/workspace/codeLens/refreshSupport");

    constexpr int kIncremental = 2;
    boost::json::object capabilities{
        {"positionEncoding", "utf-16"},
        {"textDocumentSync", {{"openClose", true}, {"change", kIncremental}}},
        {"hoverProvider", true},
        {"inlayHintProvider", options_.inlay_hints},
        {"codeLensProvider", boost::json::object()}};
    capabilities["workspace"].emplace_object()["workspaceFolders"] = {
        {"supported", true}, {"changeNotifications", true}};
    if (options_.server_commands) {
      capabilities["executeCommandProvider"].emplace_object()["commands"] =
          boost::json::array{kOpen, kClose, kSetView, kToggle, kShowCallers};
    }
    return {std::move(capabilities), {"emberline", EMBERLINE_VERSION}};
  }

  void initialized() {
    if (std::exchange(started_, true)) return;
    workspace_.on_change([this] {
      server_.notify<AnnotationsChanged>({workspace_.context().profile});
      if (refreshes_hints_) server_.ask<RefreshInlayHints>({});
      if (refreshes_lenses_) server_.ask<RefreshCodeLenses>({});
    });
    if (options_.profiles.empty()) return;
    OpenParams params;
    params.sources = options_.profiles;
    server_.spawn(Lane::load,
                  [this, job = open(params, options_.view)](const std::stop_token& stop) {
                    try {
                      server_.post(job(stop));
                    } catch (const Error& error) {
                      if (!stop.stop_requested()) show(ShownMessage::kError, error.what());
                    }
                  });
  }

  void configure(const ConfigurationChange& change) {
    const Json ours = value_at(change.settings, "/emberline");
    if (ours.is_null()) return;
    try {
      workspace_.set_settings(options_of<Settings>(ours, "emberline"));
    } catch (const Error& error) {
      show(ShownMessage::kError, std::string("A setting is wrong: ") + error.what());
    }
  }

  Router::Job command(const CommandParams& params) {
    const std::vector<Json> arguments = params.arguments.value_or(std::vector<Json>{});
    const Json first = arguments.empty() ? Json() : arguments.front();
    if (params.command == kOpen) {
      OpenParams request;
      if (first.is_object()) {
        decode(first, request, "arguments[0]");
      } else {
        decode(to_json(arguments), request.sources, "arguments");
      }
      return open(request, {});
    }
    if (params.command == kShowCallers) return show_callers(first);
    AnnotationContext context = workspace_.context();
    if (params.command == kClose) {
      if (context.profile) workspace_.services().profiles.close(*context.profile);
    } else if (params.command == kSetView) {
      return set_view(options_of<View>(first, "arguments[0]"));
    } else if (params.command == kToggle) {
      Settings settings = workspace_.settings();
      settings.annotations.enabled = !settings.annotations.enabled;
      workspace_.set_settings(std::move(settings));
    } else {
      throw bad_field("command", "there is no command " + quoted_excerpt(params.command));
    }
    return [](const std::stop_token&) -> Finish { return [] { return Json(); }; };
  }

 private:
  void show(int type, const std::string& message) const {
    server_.notify<ShowMessage>({type, message});
  }

  Annotated annotated() const {
    auto from = workspace_.annotated();
    if (!from) throw bad_field("command", "no profile is open");
    return std::move(*from);
  }

  /// Opens a profile as `profile/open` does, in the place of the last that was opened this way.
  Router::Job open(OpenParams params, const View& view) {
    for (auto* names : {&params.sources, &params.base}) {
      for (std::string& name : *names) {
        if (workspace_.folders().empty() || name.find("://") != std::string::npos) continue;
        name = (workspace_.folders().front() / name).string();
      }
    }
    const OpenWork job = open_profile(workspace_.services(), std::move(params));
    return [this, view, job](const std::stop_token& stop) -> Finish {
      return [this, view, finish = job(stop)] {
        const Opened opened = finish();
        ProfileStore& profiles = workspace_.services().profiles;
        const ProfileId last = std::exchange(opened_, opened.profile);
        workspace_.set_context({opened_, view});
        if (profiles.all().contains(last)) profiles.close(last);
        return to_json(opened);
      };
    };
  }

  /// The view is tried first, so that a mistake in it is the command's error.
  Router::Job set_view(const View& view) {
    return [this, view, from = annotated()](const std::stop_token& stop) -> Finish {
      from.sources.views.analyze(view, stop);
      return [this, view, id = from.sources.views.profile().opened.profile] {
        workspace_.set_context({id, view});
        return Json();
      };
    };
  }

  Router::Job show_callers(const Json& argument) {
    CallersTarget target;
    decode(argument, target, "arguments[0]");
    const FrameKey key = std::strtoll(target.key.c_str(), nullptr, 10);
    return [this, key, from = annotated()](const std::stop_token& stop) -> Finish {
      show(ShownMessage::kInfo, callers_text(from, key, stop));
      return [] { return Json(); };
    };
  }

  Workspace& workspace_;
  Server& server_;
  InitializationOptions options_;
  bool refreshes_hints_ = false;
  bool refreshes_lenses_ = false;
  bool started_ = false;
  ProfileId opened_ = 0;
};

void apply(Document& document, const DocumentChange& change) {
  std::string text = *document.text;
  for (const ContentChange& edit : change.content_changes) {
    if (!edit.range) {
      text = edit.text;
      continue;
    }
    const std::size_t start = offset_of(text, edit.range->start.line, edit.range->start.character);
    const std::size_t end = offset_of(text, edit.range->end.line, edit.range->end.character);
    text.replace(start, std::max(start, end) - start, edit.text);
  }
  document = {std::make_shared<const std::string>(std::move(text)),
              change.text_document.version.value_or(document.version + 1)};
}

void bind_documents(Router& router, Workspace& workspace) {
  router.notification<DidOpen>([&](const DocumentParams& params) {
    const TextDocument& opened = params.text_document;
    workspace.open_document(uri_to_path(opened.uri),
                            {std::make_shared<const std::string>(opened.text.value_or("")),
                             opened.version.value_or(0)});
  });
  router.notification<DidChange>([&](const DocumentChange& change) {
    if (Document* open = workspace.document(uri_to_path(change.text_document.uri))) {
      apply(*open, change);
    }
  });
  router.notification<DidClose>([&](const DocumentParams& params) {
    workspace.close_document(uri_to_path(params.text_document.uri));
  });
  router.notification<DidChangeFolders>([&](const FoldersChange& change) {
    std::vector<fs::path> folders = workspace.folders();
    for (const WorkspaceFolder& gone : change.event.removed)
      std::erase(folders, uri_to_path(gone.uri));
    add_folders(folders, change.event.added);
    workspace.set_folders(std::move(folders));
  });
}

}  // namespace

void bind_editor_methods(Workspace& workspace) {
  Router& router = workspace.services().server.router();
  const auto editor = std::make_shared<Editor>(workspace);
  router.request<InitializeMethod>(std::bind_front(&Editor::initialize, editor));
  router.notification<Initialized>([editor](Nothing) { editor->initialized(); });
  router.notification<DidChangeConfiguration>(std::bind_front(&Editor::configure, editor));
  router.request<ExecuteCommandMethod>(Lane::load, std::bind_front(&Editor::command, editor));
  bind_documents(router, workspace);
  workspace.annotation<HoverMethod>(hover);
  workspace.annotation<CodeLensMethod>(code_lenses);
  workspace.annotation<InlayHintMethod>(inlay_hints);
}

}  // namespace emberline
