// A map lists the classes that Hadoop has no id for (a count, then an id and a name each), then its size,
// then each key and each value behind its class's id. Nutch's older map puts the size first, has other ids,
// and puts both of an entry's ids before its key.

#include "segment/records/writable_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/error.h"
#include "segment/hadoop/sequence_format.h"

namespace nuthatch {
namespace {

constexpr std::string_view kIntClass = "org.apache.hadoop.io.IntWritable";
constexpr std::string_view kFloatClass = "org.apache.hadoop.io.FloatWritable";
constexpr std::string_view kBooleanClass = "org.apache.hadoop.io.BooleanWritable";
constexpr std::string_view kBytesClass = "org.apache.hadoop.io.BytesWritable";
constexpr std::string_view kDoubleClass = "org.apache.hadoop.io.DoubleWritable";
constexpr std::string_view kMd5Class = "org.apache.hadoop.io.MD5Hash";
constexpr std::string_view kNullClass = "org.apache.hadoop.io.NullWritable";
constexpr std::string_view kVIntClass = "org.apache.hadoop.io.VIntWritable";
constexpr std::string_view kVLongClass = "org.apache.hadoop.io.VLongWritable";

struct ClassId {
  int8_t id;
  std::string_view java_class;
};

constexpr std::array<ClassId, 10> kHadoopIds = {{{-116, kTextClass},
                                                 {-123, kIntClass},
                                                 {-122, kLongClass},
                                                 {-124, kFloatClass},
                                                 {-126, kBooleanClass},
                                                 {-125, kBytesClass},
                                                 {-120, kMd5Class},
                                                 {-119, kNullClass},
                                                 {-114, kVIntClass},
                                                 {-113, kVLongClass}}};

constexpr std::array<ClassId, 8> kLegacyIds = {{{-125, kTextClass},
                                                {-116, kIntClass},
                                                {-126, kLongClass},
                                                {-117, kFloatClass},
                                                {-118, kBytesClass},
                                                {-124, kMd5Class},
                                                {-127, kNullClass},
                                                {-114, ProtocolStatus::kJavaClass}}};

class ClassTable {
 public:
  explicit ClassTable(std::span<const ClassId> fixed) : fixed_(fixed) {}

  void ReadListed(DataInput& in, bool short_sizes) {
    for (uint8_t left = in.Byte(); left > 0; --left) {
      listed_.push_back({static_cast<int8_t>(in.Byte()), short_sizes ? in.Bytes(in.Short()) : in.Text()});
    }
  }

  void WriteListed(DataOutput& out) const {
    out.Byte(static_cast<uint8_t>(listed_.size()));
    for (const ClassId& listed : listed_) {
      out.Byte(static_cast<uint8_t>(listed.id));
      out.Short(static_cast<uint16_t>(listed.java_class.size()));
      out.Bytes(listed.java_class);
    }
  }

  std::string_view ClassOf(uint8_t byte) const {
    const auto id = static_cast<int8_t>(byte);
    for (const std::span<const ClassId> table : {std::span<const ClassId>(listed_), fixed_}) {
      for (const ClassId& known : table) {
        if (known.id == id) return known.java_class;
      }
    }
    throw DecodeError(fmt::format("metadata has a value of class number {}, which cannot be read", int{id}));
  }

  // Lists the class if it is new.
  uint8_t IdOf(std::string_view java_class) {
    for (const std::span<const ClassId> table : {fixed_, std::span<const ClassId>(listed_)}) {
      for (const ClassId& known : table) {
        if (known.java_class == java_class) return static_cast<uint8_t>(known.id);
      }
    }
    listed_.push_back({static_cast<int8_t>(listed_.size() + 1), java_class});
    return static_cast<uint8_t>(listed_.size());
  }

 private:
  std::span<const ClassId> fixed_;
  std::vector<ClassId> listed_;
};

void SkipOpaque(std::string_view java_class, DataInput& in) {
  if (java_class == kBooleanClass) {
    in.Byte();
  } else if (java_class == kDoubleClass) {
    in.Long();
  } else if (java_class == kMd5Class) {
    in.Bytes(16);
  } else if (java_class == kBytesClass) {
    in.Bytes(in.Count());
  } else if (java_class == kVIntClass || java_class == kVLongClass) {
    in.VLong();
  } else if (java_class != kNullClass) {
    throw DecodeError(fmt::format("metadata has a value of class {}, which cannot be read", java_class));
  }
}

Writable ReadWritable(std::string_view java_class, DataInput& in) {
  if (java_class == kTextClass) return in.String();
  if (java_class == kIntClass) return in.Int();
  if (java_class == kLongClass) return in.Long();
  if (java_class == kFloatClass) return in.Float();
  if (java_class == ProtocolStatus::kJavaClass) return ProtocolStatus::Read(in);
  const std::string_view before = in.Rest();
  SkipOpaque(java_class, in);
  return OpaqueWritable{std::string(java_class),
                        std::string(before.substr(0, before.size() - in.Rest().size()))};
}

std::string ReadMapKey(std::string_view java_class, DataInput& in) {
  if (java_class != kTextClass) throw DecodeError(fmt::format("metadata has a key of class {}", java_class));
  return in.String();
}

std::string_view JavaClassOf(const Writable& value) {
  constexpr std::array kByIndex = {kTextClass, kIntClass, kLongClass, kFloatClass,
                                   ProtocolStatus::kJavaClass};
  const auto* opaque = std::get_if<OpaqueWritable>(&value);
  return opaque != nullptr ? std::string_view(opaque->java_class) : kByIndex[value.index()];
}

struct WritableEncoder {
  DataOutput& out;

  void operator()(const std::string& text) const { out.Text(text); }
  void operator()(int32_t number) const { out.Int(number); }
  void operator()(int64_t number) const { out.Long(number); }
  void operator()(float number) const { out.Float(number); }
  void operator()(const ProtocolStatus& status) const { status.Write(out); }
  void operator()(const OpaqueWritable& opaque) const { out.Bytes(opaque.bytes); }
};

}  // namespace

const Writable* WritableMap::FindAny(std::string_view key) const {
  for (const Entry& entry : entries_) {
    if (entry.first == key) return &entry.second;
  }
  return nullptr;
}

void WritableMap::Set(std::string_view key, Writable value) {
  if (const Writable* old = FindAny(key)) {
    *const_cast<Writable*>(old) = std::move(value);
  } else {
    entries_.emplace_back(key, std::move(value));
  }
}

void WritableMap::SetAll(const WritableMap& other) {
  for (const auto& [key, value] : other.entries_) Set(key, value);
}

void WritableMap::Erase(std::string_view key) {
  std::erase_if(entries_, [key](const Entry& entry) { return entry.first == key; });
}

WritableMap WritableMap::ReadFlagged(DataInput& in) {
  WritableMap map;
  if (!in.Bool()) return map;
  ClassTable classes(kHadoopIds);
  classes.ReadListed(in, true);
  const size_t size = in.Count();
  map.entries_.reserve(std::min<size_t>(size, 16));
  for (size_t i = 0; i < size; ++i) {
    std::string key = ReadMapKey(classes.ClassOf(in.Byte()), in);
    map.entries_.emplace_back(std::move(key), ReadWritable(classes.ClassOf(in.Byte()), in));
  }
  return map;
}

WritableMap WritableMap::ReadFlaggedLegacy(DataInput& in) {
  WritableMap map;
  const size_t size = in.Bool() ? in.Count() : 0;
  ClassTable classes(kLegacyIds);
  if (size > 0) classes.ReadListed(in, in.StringClass() == DataInput::Strings::kUtf8);
  for (size_t i = 0; i < size; ++i) {
    const std::string_view key_class = classes.ClassOf(in.Byte());
    const std::string_view value_class = classes.ClassOf(in.Byte());
    std::string key = ReadMapKey(key_class, in);
    map.entries_.emplace_back(std::move(key), ReadWritable(value_class, in));
  }
  return map;
}

void WritableMap::WriteFlagged(DataOutput& out) const {
  out.Bool(!Empty());
  if (Empty()) return;
  ClassTable classes(kHadoopIds);
  for (const Entry& entry : entries_) classes.IdOf(JavaClassOf(entry.second));
  classes.WriteListed(out);
  out.Count(entries_.size());
  for (const auto& [key, value] : entries_) {
    out.Byte(classes.IdOf(kTextClass));
    out.Text(key);
    out.Byte(classes.IdOf(JavaClassOf(value)));
    std::visit(WritableEncoder{out}, value);
  }
}

}  // namespace nuthatch
