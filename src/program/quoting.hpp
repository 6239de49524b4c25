// A caller's text, and a likely correction of it, for error messages.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tblob::core {

/// Such as `; did you mean "exp"?`, or nothing if no candidate is a likely slip away.
std::string suggestion(std::string_view name, std::span<const std::string_view> candidates);
/// At most so many bytes from the start of UTF-8 text, without half a character.
std::string_view whole_characters(std::string_view text, std::size_t most);
/// The start of a caller's text in quotes, for a message.
std::string quoted(std::string_view text);

}  // namespace tblob::core
