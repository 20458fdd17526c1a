target_sources(emberline_core PRIVATE
  binaries.cc
  class_file.cc
  elf.cc
  jvm_lines.cc
  mach_o.cc
  object_file.cc
  pe.cc
  portable_pdb.cc
  smap.cc
  symbolize.cc
  tool_output.cc
)
