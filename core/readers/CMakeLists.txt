target_sources(emberline_core PRIVATE
  formats.cc
  legacy/address_book.cc
  legacy/cpu.cc
  legacy/go_comments.cc
  legacy/memory_map.cc
  legacy/text.cc
  pprof/pprof.cc
  pprof/records.cc
)
