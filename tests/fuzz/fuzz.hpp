#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "tblob/tblob.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace tblob::fuzz {

/// An exception that escapes ends the process, which is how a fuzzer learns of a failure.
inline void expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// Whether `call` succeeded. Bad input may be refused, but never blamed on the library.
template <class Call>
bool attempt(Call call) {
  try {
    call();
    return true;
  } catch (const Error& error) {
    expect(error.status() != TB_ERROR_INTERNAL, error.what());
    return false;
  }
}

}  // namespace tblob::fuzz
