target_sources(emberline_core PRIVATE
  binaries.cc
  class_file.cc
  elf.cc
  jvm_lines.cc
  smap.cc
  symbolize.cc
  tool_output.cc
)
