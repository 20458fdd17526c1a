#include "core/readers/pprof/records.h"

#include "core/base/error.h"
#include "core/base/growth.h"
#include "core/base/intern_table.h"
#include "core/base/pipeline.h"
#include "core/readers/pprof/pprof.h"
#include "core/readers/pprof/stack_decoder.h"
#include "core/readers/pprof/wire.h"

namespace emberline {
namespace {

// Field numbers from core/profile.proto.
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
constexpr int kRecordingField = 1000;
enum SampleField : std::uint8_t { kLocationId = 1, kValue = 2, kLabel = 3 };

/// Whether a field of `Profile` has the wire type that its number calls for. Unknown fields pass.
bool has_expected_type(const wire::Field& field) {
  if (field.number <= kString || field.number == kPeriodType) return field.type == wire::kBytes;
  if (field.number == kComment) return field.type == wire::kBytes || field.type == wire::kVarint;
  return field.number > kLastKnown || field.type == wire::kVarint;
}

}  // namespace

bool is_pprof(std::string_view head) {
  // Text can parse as a protobuf field or two, so look for what text rarely has: the empty string
  // that starts the table of strings, or a nested message that starts with the tag of field 1 or 2.
  int evidence = 0;
  const char* const end = head.data() + head.size();
  wire::Field field;
  for (const char* at = head.data(); at != end && evidence < 3; at += field.length) {
    if (!wire::read_header(at, end, field)) return at == end && evidence > 0;
    if (!has_expected_type(field)) return false;
    if (field.length > static_cast<std::size_t>(end - at)) break;
    if (field.number == kString) {
      evidence += field.length == 0 ? 1 : 0;
    } else if (field.number < kString || field.number == kPeriodType) {
      const auto plausible = [&](const wire::Field& inner, std::string_view, std::string_view) {
        // Other protobufs start with field 1 too, but a sample type is only a few numbers.
        if (field.number == kSampleType) return inner.type == wire::kVarint && inner.number <= 3;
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

struct Batch : StackBatch {
  /// The decoder's memory so far. The building thread checks it against the limit.
  std::size_t decoder_bytes = 0;
};

/// Runs on the decoding thread. It fills everything in `Records` except the samples' stacks, which
/// it hands to the building thread in batches.
class Decoder {
 public:
  Decoder(ReadContext& context, Records& records)
      : in_(context.in),
        warnings_(context.warnings),
        records_(records),
        stacks_(records.location_numbers) {
    records_.label_lists.add({});
  }

  /// Decodes about 256 KiB of input into `batch`. Returns false once nothing is left.
  bool fill(Batch& batch) {
    constexpr std::size_t kBytesPerBatch = std::size_t{256} << 10;
    batch.stacks.clear();
    if (ended_) return false;
    for (const std::uint64_t end = in_.offset() + kBytesPerBatch; in_.offset() < end;) {
      ended_ = !read_record(batch);
      if (ended_) break;
    }
    batch.decoder_bytes = bytes();
    return true;
  }

 private:
  /// Reads one top-level field. Returns false at the end of the input or at damage.
  bool read_record(Batch& batch) {
    constexpr std::size_t kLongestHeader = 20;
    const std::string_view window = in_.peek(kLongestHeader);
    if (window.empty()) return false;
    const char* at = window.data();
    const char* const end = at + window.size();
    wire::Field field;
    if (!wire::read_header(at, end, field)) return stop(at == end ? "cut short" : "damaged");
    if (!has_expected_type(field)) return stop("damaged");
    if (field.length > kMaxRecord) {
      if (in_.peek(kMaxRecord).size() < kMaxRecord)
        return stop("damaged (a record claims more than 64 MiB)");
      throw Error(ErrorKind::over_limit,
                  "it has a record of more than 64 MiB, at byte " + std::to_string(in_.offset()));
    }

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
        // Concatenated profiles are valid protobuf, but their ids and string indexes would collide.
        // A second start time reveals them.
        if (std::exchange(has_time_, field.varint != 0)) {
          throw bad_input(
              "it holds several profiles joined end to end; open the original files together to "
              "merge them");
        }
        [[fallthrough]];
      default:
        if (field.number <= kLastKnown || field.number == kRecordingField) records_.header += whole;
    }
  }

  void take_sample(std::string_view message, Batch& batch) {
    locations_.clear();
    values_.clear();
    labels_.clear();
    const auto take_field = [&](const wire::Field& field, std::string_view payload,
                                std::string_view whole) {
      if (field.number == kLocationId) return take_locations(field, payload, whole);
      if (field.number == kValue) {
        return wire::for_each_number(field, payload, [&](std::uint64_t bits) {
          values_.push_back(static_cast<std::int64_t>(bits));
        });
      }
      if (field.number == kLabel) labels_ += whole;
      return true;
    };
    if (!wire::for_each_field(message, take_field) || values_.size() > UINT16_MAX ||
        !stacks_.decode(locations_, batch)) {
      return warnings_.skipped("a sample is malformed", "byte", in_.offset());
    }
    append(records_.labels, label_list());
    append(records_.value_counts, static_cast<std::uint16_t>(values_.size()));
    auto& columns = records_.values[values_.size()];
    if (columns.size() != values_.size()) {
      columns.resize(values_.size());
      value_bytes_ += 2 * bytes_of(columns);
    }
    for (std::size_t m = 0; m < values_.size(); ++m) append(columns[m], values_[m]);
    value_bytes_ += bytes_of(values_);
  }

  /// Appends location ids to `locations_` as packed varints, whether or not the file packed them.
  /// Returns false if the field has the wrong type or ends within an id.
  bool take_locations(const wire::Field& field, std::string_view payload, std::string_view whole) {
    if (field.type == wire::kVarint) {
      const char* id = whole.data();
      std::uint64_t tag = 0;
      wire::read_varint(id, whole.data() + whole.size(), tag);
      locations_.append(id, whole.data() + whole.size());
      return true;
    }
    locations_ += payload;
    return field.type == wire::kBytes && (payload.empty() || (payload.back() & 0x80) == 0);
  }

  /// Returns the index of the current sample's labels in `Records::label_lists`, adding them if
  /// new.
  LabelSetId label_list() {
    if (labels_.empty()) return LabelSetId::empty;
    Messages& lists = records_.label_lists;
    const auto fresh = static_cast<LabelSetId>(lists.size());
    const LabelSetId id = label_lists_.find_or_add(
        fresh, std::hash<std::string>()(labels_),
        [&](LabelSetId other) { return lists[index_of(other)] == labels_; });
    if (id == fresh) lists.add(labels_);
    return id;
  }

  std::size_t bytes() const {
    std::size_t sum = records_.header.size() + 2 * bytes_of(records_.labels) +
                      bytes_of(records_.value_counts) + value_bytes_;
    for (const Messages* messages : {&records_.strings, &records_.mappings, &records_.locations,
                                     &records_.functions, &records_.label_lists}) {
      sum += messages->bytes.size() + bytes_of(messages->ends);
    }
    return sum;
  }

  Input& in_;
  Warnings& warnings_;
  Records& records_;
  StackDecoder stacks_;
  InternTable<LabelSetId> label_lists_;
  std::size_t value_bytes_ = 0;
  // These three hold the current sample. Its location ids and labels are still encoded.
  std::string locations_;
  std::vector<std::int64_t> values_;
  std::string labels_;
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
      for (const auto [shared, end] : batch.stacks) {
        const auto own = std::span(batch.locations).subspan(start, end - start);
        append(stacks, context.out.stacks().from_leaf(own, shared));
        start = end;
      }
      context.out.check_memory(batch.decoder_bytes);
    }
  }
  records.stacks = std::move(stacks);
  return records;
}

}  // namespace pprof
}  // namespace emberline
