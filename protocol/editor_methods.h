#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/codec.h"

// The standard LSP messages through which any editor can show costs. The structs have only the
// fields that the daemon uses. As everywhere in LSP, and unlike in Emberline's own methods, lines
// count from 0.
namespace emberline {

struct Position {
  std::uint32_t line = 0;
  std::uint32_t character = 0;
};
EMBERLINE_STRUCT(Position, (), (line, character))

struct Range {
  Position start;
  Position end;
};
EMBERLINE_STRUCT(Range, (), (start, end))

/// Serves for all of LSP's kinds of document identifier. Only `didOpen` sends the text.
struct TextDocument {
  std::string uri;
  std::optional<std::int64_t> version;
  std::optional<std::string> text;
};
EMBERLINE_STRUCT(TextDocument, (), (uri, version, text))

struct DocumentParams {
  TextDocument text_document;
};
EMBERLINE_STRUCT(DocumentParams, (), (text_document))
EMBERLINE_NOTIFICATION(DidOpen, "textDocument/didOpen", DocumentParams);
EMBERLINE_NOTIFICATION(DidClose, "textDocument/didClose", DocumentParams);

struct ContentChange {
  /// The range that `text` replaces. If it is absent, `text` is the whole document.
  std::optional<Range> range;
  std::string text;
};
EMBERLINE_STRUCT(ContentChange, (), (range, text))
struct DocumentChange : DocumentParams {
  std::vector<ContentChange> content_changes;
};
EMBERLINE_STRUCT(DocumentChange, (DocumentParams), (content_changes))
EMBERLINE_NOTIFICATION(DidChange, "textDocument/didChange", DocumentChange);

struct HoverParams : DocumentParams {
  Position position;
};
EMBERLINE_STRUCT(HoverParams, (DocumentParams), (position))
struct Markup {
  std::string value;
  std::string kind = "markdown";
};
EMBERLINE_STRUCT(Markup, (), (value, kind))
struct Hover {
  Markup contents;
};
EMBERLINE_STRUCT(Hover, (), (contents))
EMBERLINE_REQUEST(HoverMethod, "textDocument/hover", HoverParams, std::optional<Hover>);

struct InlayHintParams : DocumentParams {
  Range range;
};
EMBERLINE_STRUCT(InlayHintParams, (DocumentParams), (range))
struct InlayHint {
  Position position;
  std::string label;
  bool padding_left = true;
};
EMBERLINE_STRUCT(InlayHint, (), (position, label, padding_left))
EMBERLINE_REQUEST(InlayHintMethod, "textDocument/inlayHint", InlayHintParams,
                  std::vector<InlayHint>);
EMBERLINE_REQUEST(RefreshInlayHints, "workspace/inlayHint/refresh", Nothing, Nothing);

struct CommandParams {
  std::string command;
  std::optional<std::vector<Json>> arguments;
};
EMBERLINE_STRUCT(CommandParams, (), (command, arguments))
EMBERLINE_REQUEST(ExecuteCommandMethod, "workspace/executeCommand", CommandParams, Json);

struct TitledCommand : CommandParams {
  std::string title;
};
EMBERLINE_STRUCT(TitledCommand, (CommandParams), (title))
struct CodeLens {
  Range range;
  TitledCommand command;
};
EMBERLINE_STRUCT(CodeLens, (), (range, command))
EMBERLINE_REQUEST(CodeLensMethod, "textDocument/codeLens", DocumentParams, std::vector<CodeLens>);
EMBERLINE_REQUEST(RefreshCodeLenses, "workspace/codeLens/refresh", Nothing, Nothing);

struct ShownMessage {
  /// Values of LSP's `MessageType`.
  static constexpr int kError = 1;
  static constexpr int kInfo = 3;

  int type = kInfo;
  std::string message;
};
EMBERLINE_STRUCT(ShownMessage, (), (type, message))
EMBERLINE_NOTIFICATION(ShowMessage, "window/showMessage", ShownMessage);

}  // namespace emberline
