add_library(emberline_protocol STATIC codec.cc describe.cc framing.cc json_encoder.cc message.cc)
target_link_libraries(emberline_protocol PUBLIC emberline_core Boost::json)
compile_by_folder(emberline_protocol)

add_executable(write_typescript write_typescript.cc)
target_link_libraries(write_typescript PRIVATE emberline_protocol)
target_compile_options(write_typescript PRIVATE -O0)
add_custom_target(protocol-ts
  COMMAND write_typescript > "${PROJECT_SOURCE_DIR}/vscode-extension/src/protocol.ts")
