#include "core/readers/pprof/records.h"

#include "core/base/error.h"
#include "core/base/growth.h"
#include "core/base/pipeline.h"
#include "core/readers/pprof/pprof.h"
#include "core/readers/pprof/wire.h"

namespace emberline {
namespace {

enum ProfileField : std::uint8_t {
  kSampleType = 1,
  kSample = 2,
  kMapping = 3,
  kLocation = 4,
  kFunction = 5,
  kString = 6,
  kTimeNanos = 9,
  kPeriodType = 11,
  kComment = 13,
  kLastKnown = 15,
};
enum SampleField : std::uint8_t { kLocationId = 1, kValue = 2, kLabel = 3 };

bool has_its_type(const wire::Field& field) {
  if (field.number <= kString || field.number == kPeriodType) return field.type == wire::kBytes;
  if (field.number == kComment) return field.type == wire::kBytes || field.type == wire::kVarint;
  return field.number > kLastKnown || field.type == wire::kVarint;
}

}  // namespace

bool is_pprof(std::string_view head) {
  // Text can pass for a field or two, but not for the small tags inside a nested message.
  int evidence = 0;
  const char* const end = head.data() + head.size();
  wire::Field field;
  for (const char* at = head.data(); at != end && evidence < 3; at += field.length) {
    if (!wire::read_header(at, end, field)) return at == end && evidence > 0;
    if (!has_its_type(field)) return false;
    if (field.length > static_cast<std::size_t>(end - at)) break;
    if (field.number == kString) {
      evidence += field.length == 0 ? 1 : 0;
    } else if (field.number < kString || field.number == kPeriodType) {
      const auto plausible = [](const wire::Field& inner, std::string_view, std::string_view) {
        return inner.type == wire::kVarint || inner.type == wire::kBytes;
      };
      if (!wire::for_each_field({at, field.length}, plausible)) return false;
      const bool small_tag = field.length > 0 && (*at == 0x08 || *at == 0x10 || *at == 0x12);
      evidence += small_tag || (field.number == kSample && field.length > 0 && *at == 0x0a) ? 1 : 0;
    }
  }
  return evidence > 0;
}

namespace pprof {
namespace {

/// Stacks on their way from the decoding thread to the building one.
struct Batch {
  std::vector<LocationId> locations;
  std::vector<std::size_t> ends;
  std::size_t decoder_bytes = 0;
};

/// Fills all of `Records` but the samples' stacks, which it hands on in batches.
class Decoder {
 public:
  Decoder(ReadContext& context, Records& records)
      : in_(context.in), warnings_(context.warnings), records_(records) {
    records_.label_lists.add({});
  }

  bool fill(Batch& batch) {
    constexpr std::size_t kLocationsPerBatch = std::size_t{1} << 16;
    constexpr int kRecordsPerBatch = 1 << 14;
    batch.locations.clear();
    batch.ends.clear();
    if (ended_) return false;
    for (int i = 0; i < kRecordsPerBatch && batch.locations.size() < kLocationsPerBatch; ++i) {
      ended_ = !read_record(batch);
      if (ended_) break;
    }
    batch.decoder_bytes = bytes();
    return true;
  }

 private:
  bool read_record(Batch& batch) {
    constexpr std::size_t kLongestHeader = 20;
    const std::string_view window = in_.peek(kLongestHeader);
    if (window.empty()) return false;
    const char* at = window.data();
    const char* const end = at + window.size();
    wire::Field field;
    if (!wire::read_header(at, end, field)) return stop(at == end ? "cut short" : "damaged");
    if (!has_its_type(field)) return stop("damaged");
    if (field.length > kMaxRecord) return stop("damaged (a record claims more than 64 MiB)");

    const auto header = static_cast<std::size_t>(at - window.data());
    const std::string_view whole = in_.peek(header + field.length).substr(0, header + field.length);
    if (whole.size() < header + field.length) return stop("cut short");
    take(field, whole.substr(header), whole, batch);
    in_.skip(whole.size());
    return true;
  }

  bool stop(const std::string& why) {
    records_.damage = "it is " + why + " at byte " + std::to_string(in_.offset());
    return false;
  }

  void take(const wire::Field& field, std::string_view payload, std::string_view whole,
            Batch& batch) {
    switch (field.number) {
      case kSample:
        return take_sample(payload, batch);
      case kMapping:
        return records_.mappings.add(payload);
      case kLocation:
        return records_.locations.add(payload);
      case kFunction:
        return records_.functions.add(payload);
      case kString:
        return records_.strings.add(payload);
      case kTimeNanos:
        if (std::exchange(has_time_, field.varint != 0)) {
          throw bad_input(
              "it holds several profiles joined end to end; open the original files together to "
              "merge them");
        }
        [[fallthrough]];
      default:
        if (field.number <= kLastKnown) records_.header += whole;
    }
  }

  void take_sample(std::string_view message, Batch& batch) {
    const std::size_t first_location = batch.locations.size();
    const std::size_t first_value = records_.values.size();
    labels_.clear();
    const auto value = [&](std::uint64_t bits) {
      append(records_.values, static_cast<std::int64_t>(bits));
    };
    const bool sound = wire::for_each_field(
        message, [&](const wire::Field& field, std::string_view payload, std::string_view whole) {
          if (field.number == kLocationId) return take_locations(field, payload, batch);
          if (field.number == kValue) return wire::for_each_number(field, payload, value);
          if (field.number == kLabel) labels_ += whole;
          return true;
        });
    if (!sound) {
      warnings_.skipped("a sample is malformed", "byte", in_.offset());
      batch.locations.resize(first_location);
      records_.values.resize(first_value);
      return;
    }
    batch.ends.push_back(batch.locations.size());
    append(records_.samples,
           {.label_list = label_list(),
            .value_count = static_cast<std::uint32_t>(records_.values.size() - first_value)});
  }

  bool take_locations(const wire::Field& field, std::string_view payload, Batch& batch) {
    if (field.type == wire::kBytes && take_short_ids(payload, batch)) return true;
    return wire::for_each_number(field, payload, [&](std::uint64_t id) {
      batch.locations.push_back(records_.location_numbers.of(id));
    });
  }

  /// The usual case, and most of a large file: packed ids of up to three bytes. It has no branch
  /// that depends on the data, since an id's length cannot be predicted.
  bool take_short_ids(std::string_view packed, Batch& batch) {
    const std::size_t first = batch.locations.size();
    batch.locations.resize(first + packed.size());
    LocationId* out = batch.locations.data() + first;
    std::uint32_t id = 0;
    std::uint32_t shift = 0;
    std::uint32_t all_ids = 0;
    std::uint32_t all_shifts = 0;
    for (const char c : packed) {
      const std::uint32_t byte = static_cast<std::uint8_t>(c);
      const std::uint32_t goes_on = 0U - (byte >> 7);
      id |= (byte & 0x7f) << (shift & 31);
      *out = LocationId{id};
      out += 1 - (byte >> 7);
      all_ids |= id;
      id &= goes_on;
      shift = (shift + 7) & goes_on;
      all_shifts |= shift + 11;
    }
    // A shift of 21 is a fourth byte.
    const bool fits = shift == 0 && all_shifts < 32;
    batch.locations.resize(fits ? out - batch.locations.data() : first);
    if (fits) records_.location_numbers.of(all_ids);
    return fits;
  }

  std::uint32_t label_list() {
    if (labels_.empty()) return 0;
    const auto next = static_cast<std::uint32_t>(records_.label_lists.size());
    const auto [entry, is_new] = label_lists_.try_emplace(labels_, next);
    if (is_new) records_.label_lists.add(labels_);
    return entry->second;
  }

  std::size_t bytes() const {
    std::size_t sum =
        records_.header.size() + bytes_of(records_.samples) + bytes_of(records_.values);
    for (const Messages* messages : {&records_.strings, &records_.mappings, &records_.locations,
                                     &records_.functions, &records_.label_lists}) {
      sum += messages->bytes.size() + bytes_of(messages->ends);
    }
    return sum;
  }

  Input& in_;
  Warnings& warnings_;
  Records& records_;
  std::string labels_;
  boost::unordered_flat_map<std::string, std::uint32_t, std::hash<std::string>> label_lists_;
  bool has_time_ = false;
  bool ended_ = false;
};

}  // namespace

LocationId LocationNumbers::of_large(std::uint64_t id) {
  return large_.try_emplace(id, static_cast<LocationId>(kDirect + large_.size())).first->second;
}

Records read_records(ReadContext& context) {
  Records records;
  std::vector<StackId> stacks;
  {
    Decoder decoder(context, records);
    Pipeline<Batch> batches([&](Batch& batch) { return decoder.fill(batch); });
    for (Batch batch; batches.next(batch);) {
      std::size_t start = 0;
      for (const std::size_t end : batch.ends) {
        append(stacks, context.out.stacks().from_leaf(
                           std::span(batch.locations).subspan(start, end - start)));
        start = end;
      }
      context.out.check_memory(batch.decoder_bytes);
    }
  }
  for (std::size_t i = 0; i < stacks.size(); ++i) records.samples[i].stack = stacks[i];
  return records;
}

}  // namespace pprof
}  // namespace emberline
