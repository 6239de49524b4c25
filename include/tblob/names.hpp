/// @file
/// Names of axes.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "tblob/shape.hpp"

namespace tblob {

/// An ordered list of distinct axis names.
///
/// In text, capitals alone are a name each, as in "NHWC". Otherwise commas or spaces separate the
/// names, as in "batch,time,feature"; "HW," is the single name HW.
class Names {
 public:
  static constexpr std::size_t kMaxLength = 31;  ///< The most characters in a name.

  /// No names.
  Names() noexcept {}  // NOLINT(modernize-use-equals-default): would zero the inline buffer
  /// Parses a list. Throws if a name is malformed or repeated.
  Names(std::string_view text) {
    const bool letters = std::all_of(text.begin(), text.end(), is_capital);
    while (!text.empty()) {
      const std::size_t length = letters ? 1 : std::min(text.find_first_of(", "), text.size());
      if (length > 0) push_back(text.substr(0, length));
      text.remove_prefix(std::max<std::size_t>(length, 1));
    }
  }
  /// Parses a list.
  Names(const char* text) : Names(std::string_view(text)) {}
  /// Parses a list.
  Names(const std::string& text) : Names(std::string_view(text)) {}

  /// How many names there are.
  int size() const { return static_cast<int>(names_.size()); }
  /// Whether there are none.
  bool empty() const { return names_.empty(); }
  /// The name at a position.
  std::string_view operator[](int axis) const { return names_[axis].data(); }

  /// The position of a name, if it is here.
  std::optional<int> find(std::string_view name) const {
    for (int axis = 0; axis < size(); ++axis) {
      if ((*this)[axis] == name) return axis;
    }
    return std::nullopt;
  }

  /// Adds a name at a position. Throws if it is malformed or here already.
  void insert(int axis, std::string_view name) {
    if (name.empty() || name.size() > kMaxLength ||
        !std::all_of(name.begin(), name.end(), is_word)) {
      detail::fail(TB_ERROR_NAME, "axis name \"", name,
                   "\" is not 1 to 31 letters, digits and underscores");
    }
    if (find(name)) detail::fail(TB_ERROR_NAME, "axis name ", name, " is repeated");
    if (size() == TB_MAX_NDIM) detail::fail(TB_ERROR_SHAPE, "more than 64 axes are named");
    Name stored{};
    name.copy(stored.data(), name.size());
    names_.insert(detail::to_size(axis), stored);
  }
  /// Adds a name at the end.
  void push_back(std::string_view name) { insert(size(), name); }
  /// Removes the name at a position.
  void erase(int axis) { names_.erase(detail::to_size(axis)); }

  /// Whether both have the same names in the same order.
  bool operator==(const Names&) const = default;

  /// The text that parses back to this list.
  friend std::string to_string(const Names& names) {
    std::string letters;
    std::string list;
    for (int axis = 0; axis < names.size(); ++axis) {
      letters += names[axis];
      list += detail::concat(axis == 0 ? "" : ",", names[axis]);
    }
    if (!std::all_of(letters.begin(), letters.end(), is_capital)) return list;
    if (letters.size() == names.names_.size()) return letters;
    return names.size() == 1 ? list + "," : list;
  }

 private:
  using Name = std::array<char, kMaxLength + 1>;

  static bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
  static bool is_word(char c) {
    return is_capital(c) || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
  }

  detail::SmallVector<Name, detail::kInlineRank> names_;
};

}  // namespace tblob
