#include "core/readers/legacy/address_book.h"

#include "core/readers/legacy/scanner.h"

namespace emberline::legacy {

LocationId AddressBook::new_placeholder(std::uint64_t address, LocationId real) {
  constexpr std::size_t kCheckEvery = 1 << 16;
  if (real_.size() % kCheckEvery == 0) out_.check_memory(bytes());
  addresses_.add(address);
  return real_.add(real);
}

std::size_t AddressBook::bytes() const {
  constexpr std::size_t kPerPlaceholder = 56;
  return real_.size() * kPerPlaceholder;
}

StackId AddressBook::stack_of_addresses(std::span<const std::uint64_t> leaf_first) {
  scratch_.clear();
  for (const std::uint64_t address : leaf_first) {
    LocationId& placeholder = by_address_[address];
    if (placeholder == LocationId::none) placeholder = new_placeholder(address, LocationId::none);
    scratch_.push_back(placeholder);
  }
  return out_.stacks().from_leaf(scratch_);
}

StackId AddressBook::stack_of_locations(std::span<const LocationId> leaf_first) {
  scratch_.clear();
  for (const LocationId location : leaf_first) {
    LocationId& placeholder = by_location_[location];
    if (placeholder == LocationId::none) placeholder = new_placeholder(0, location);
    scratch_.push_back(placeholder);
  }
  return out_.stacks().from_leaf(scratch_);
}

void AddressBook::finish_native(Lines& lines) {
  MemoryMap map;
  for (std::string_view line; lines.next(line);) {
    map.add_line(line);
    if (lines.number() % 1024 == 0) out_.check_memory(bytes() + map.bytes());
  }
  std::vector<std::uint64_t> unnamed;
  for (const LocationId id : ids(real_, 1)) {
    if (real_[id] == LocationId::none) unnamed.push_back(addresses_[id]);
  }
  const std::vector<MappingId> mappings = std::move(map).place(unnamed, out_.symbols());
  for (std::size_t i = 0; i < unnamed.size(); ++i) {
    real_[by_address_[unnamed[i]]] =
        out_.symbols().location(std::span<const Frame>{}, mappings[i], unnamed[i]);
  }
  out_.stacks().rename_locations(real_);
}

bool AddressBook::add_java_name(std::string_view line) {
  Scanner scan(line);
  std::uint64_t id = 0;
  if (!scan.rest().starts_with("0x") || !scan.hex(id) || scan.rest().empty()) return false;
  const auto used = by_address_.find(id);
  if (used == by_address_.end()) return true;

  // The text in parentheses is `file:line`, or the path of a native library.
  std::string_view name = scan.rest();
  std::string_view file;
  std::int32_t number = 0;
  if (const std::size_t open = name.rfind(" ("); open != name.npos && name.ends_with(')')) {
    file = name.substr(open + 2, name.size() - open - 3);
    name = trim(name.substr(0, open));
    const std::size_t colon = file.rfind(':');
    Scanner after(file.substr(colon + 1));
    const bool has_line = colon != file.npos && after.number(number) && after.rest().empty();
    file = has_line ? file.substr(0, colon) : base_name(file);
    number = has_line ? std::max(number, 0) : 0;
  } else if (name.find("generated stub/JIT") != name.npos) {
    name = "STUB";
  }
  SymbolBuilder& symbols = out_.symbols();
  const StringId text = symbols.string(name);
  const Frame frame{.function = symbols.function({text, symbols.string(file), 0, text}),
                    .line = number};
  real_[used->second] = symbols.location({&frame, 1});
  return true;
}

void AddressBook::finish_java() {
  for (const LocationId id : ids(real_, 1)) {
    if (real_[id] == LocationId::none)
      real_[id] = out_.symbols().location(std::span<const Frame>{});
  }
  out_.stacks().rename_locations(real_);
}

void move_into_calls(std::span<std::uint64_t> leaf_first, std::size_t first) {
  for (std::size_t i = first; i < leaf_first.size(); ++i) --leaf_first[i];
}

void drop_doubled_leaf(std::vector<std::uint64_t>& leaf_first) {
  if (leaf_first.size() > 1 && leaf_first[0] == leaf_first[1] + 1) {
    leaf_first.erase(leaf_first.begin() + 1);
  }
}

void imply_drop_frames(Metadata& metadata, Profiler profiler) {
  switch (profiler) {
    case Profiler::heap:
      metadata.drop_frames =
          "(tc_)?(malloc|calloc|realloc|c?free|p?valloc|(posix_)?memalign)"
          "|do_memalign|__posix_memalign|__libc_malloc|(tcmalloc|BaseArena)::.*"
          "|tc_new(array)?(_nothrow)?|tc_delete(array)?"
          "|malloc_zone_(malloc|calloc|valloc|realloc|memalign|free)"
          "|(::)?do_malloc(_pages|_no_errno)?|operator new(\\[\\])?|__builtin_(vec_)?(new|delete)"
          "|(_M_|(__gnu_cxx::new_allocator|__malloc_alloc_template|simple_alloc)::)?allocate"
          "|cpp_alloc|DoSampledAllocation|MallocedMemBlock::MallocedMemBlock|runtime\\..*";
      metadata.keep_frames = "runtime\\.(panic|reflectcall|call[0-9]*)";
      break;
    case Profiler::contention:
      metadata.drop_frames =
          "(base::)?(RecordLock|SubmitMutex|SubmitSpinLock)ProfileData.*"
          "|((base::)?Mutex::)?(Unlock|ReaderUnlock|AwaitCommon).*"
          "|((base::)?MutexLock::)?~MutexLock.*"
          "|(SpinLock::)?(Slow)?Unlock.*|(SpinLockHolder::)?~SpinLockHolder.*";
      break;
    case Profiler::cpu:
      metadata.drop_frames =
          "ProfileData::Add|(ProfileData|CpuProfiler)::prof_handler|__pthread_sighandler|__restore";
      break;
  }
}

}  // namespace emberline::legacy
