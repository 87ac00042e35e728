#pragma once

#include <boost/pfr/core.hpp>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "base/error.h"

// Turns plain values into bytes and back, for another process of the same build. Plain are numbers, enums,
// strings, classes with `std::string Serialize() const` and a static `Deserialize(std::string_view)`, and
// optionals, pairs, tuples, containers and aggregates of plain values.

namespace nuthatch {
namespace packing {

template <typename T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <typename T>
concept SelfPacking = requires(const T& value) { T::Deserialize(value.Serialize()); };

template <typename T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;

template <typename T>
concept Tuple = requires { std::tuple_size<T>::value; };

template <typename T>
concept Container = requires(T& items) { items.insert(items.end(), *items.begin()); };

template <typename T>
struct ItemOf {
  using Type = typename T::value_type;
};

template <typename T>
  requires requires { typename T::mapped_type; }
struct ItemOf<T> {
  using Type = std::pair<typename T::key_type, typename T::mapped_type>;
};

inline std::string_view Take(std::string_view& bytes, size_t count) {
  if (count > bytes.size()) throw DecodeError("packed values are cut short");
  return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

}  // namespace packing

template <typename T>
void AppendPlain(std::string& bytes, const T& value) {
  if constexpr (packing::Scalar<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    AppendPlain(bytes, value.size());
    bytes += value;
  } else if constexpr (packing::SelfPacking<T>) {
    AppendPlain(bytes, value.Serialize());
  } else if constexpr (packing::Optional<T>) {
    AppendPlain(bytes, value.has_value());
    if (value) AppendPlain(bytes, *value);
  } else if constexpr (packing::Tuple<T>) {
    std::apply([&](const auto&... fields) { (AppendPlain(bytes, fields), ...); }, value);
  } else if constexpr (packing::Container<T>) {
    AppendPlain(bytes, value.size());
    for (const typename T::value_type& item : value) AppendPlain(bytes, item);
  } else {
    static_assert(std::is_aggregate_v<T>, "not a plain value: see pack.h");
    AppendPlain(bytes, boost::pfr::structure_tie(value));
  }
}

// Reads `value` off the front of `bytes`.
template <typename T>
void TakePlain(std::string_view& bytes, T& value) {
  const auto take = [&bytes]<typename Piece>(Piece piece) {
    TakePlain(bytes, piece);
    return piece;
  };
  if constexpr (packing::Scalar<T>) {
    std::memcpy(&value, packing::Take(bytes, sizeof value).data(), sizeof value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = packing::Take(bytes, take(size_t()));
  } else if constexpr (packing::SelfPacking<T>) {
    value = T::Deserialize(take(std::string()));
  } else if constexpr (packing::Optional<T>) {
    value.reset();
    if (take(false)) value = take(typename T::value_type{});
  } else if constexpr (packing::Tuple<T>) {
    std::apply([&](auto&... fields) { (TakePlain(bytes, fields), ...); }, value);
  } else if constexpr (packing::Container<T>) {
    value.clear();
    for (size_t left = take(size_t()); left > 0; --left)
      value.insert(value.end(), take(typename packing::ItemOf<T>::Type{}));
  } else {
    auto fields = boost::pfr::structure_tie(value);
    TakePlain(bytes, fields);
  }
}

template <typename T>
std::string Pack(const T& value) {
  std::string bytes;
  AppendPlain(bytes, value);
  return bytes;
}

template <typename T>
T Unpack(std::string_view bytes) {
  T value{};
  TakePlain(bytes, value);
  return value;
}

}  // namespace nuthatch
