target_sources(emberline_daemon PRIVATE
  advice.cc
  outcome.cc
  part_runner.cc
  parts.cc
  profilers.cc
  profilers/callgrind.cc
  profilers/cprofile.cc
  profilers/custom.cc
  profilers/dhat.cc
  profilers/dotnet.cc
  profilers/go.cc
  profilers/heaptrack.cc
  profilers/jfr.cc
  profilers/julia.cc
  profilers/node.cc
  profilers/perf.cc
  profilers/py_spy.cc
  profilers/python.cc
  profilers/python_sampler.cc
  profilers/samply.cc
  profilers/tracemalloc.cc
  record.cc
  runtime.cc
  session.cc
  store.cc
  work_folder.cc
)

# Embeds the scripts of hooks/, as hooks.h declares them.
file(GLOB scripts CONFIGURE_DEPENDS hooks/*.cjs hooks/*.jl hooks/*.py hooks/*.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script IN LISTS scripts)
  cmake_path(GET script FILENAME name)
  file(READ "${script}" text)
  string(APPEND rows "  {\"${name}\", R\"script(${text})script\"},\n")
endforeach()
file(CONFIGURE OUTPUT hooks.cc @ONLY CONTENT [[
#include "daemon/record/hooks.h"
std::span<const emberline::record::Hook> emberline::record::hooks() {
  static constexpr Hook kAll[] = {
@rows@  };
  return kAll;
}
]])
target_sources(emberline_daemon PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/hooks.cc")
