#pragma once

#include <string>
#include <string_view>

#include "segment/hadoop/data_io.h"

// Each of Nutch's records has a Java class name, a Read that takes every version, and a Write that gives
// Nutch 1.22's bytes. Strings must be valid UTF-8.

namespace nuthatch {

template <typename Record>
std::string Encode(const Record& record) {
  std::string bytes;
  DataOutput out(bytes);
  record.Write(out);
  return bytes;
}

// Throws a DecodeError.
template <typename Record>
Record Decode(std::string_view bytes, DataInput::Strings strings = DataInput::Strings::kText) {
  DataInput in(bytes, strings);
  Record record = Record::Read(in);
  in.ExpectEnd();
  return record;
}

}  // namespace nuthatch
