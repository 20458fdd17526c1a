target_sources(emberline_core PRIVATE
  binaries.cc
  elf.cc
  symbolize.cc
  tool_output.cc
)
