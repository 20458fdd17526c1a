target_sources(emberline_core PRIVATE
  binaries.cc
  disassembly.cc
  elf.cc
  perf_data.cc
  symbolize.cc
  tool.cc
  tool_output.cc
)
target_link_libraries(emberline_core PRIVATE Boost::filesystem)
