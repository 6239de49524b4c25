// The headers that a program includes skip their contents without TBLOB_CXX20, so that an older
// standard gives this one error in place of hundreds.
#pragma once

#if __cplusplus > 201703L || (defined(_MSVC_LANG) && _MSVC_LANG > 201703L)
#define TBLOB_CXX20
#else
#error "tblob's C++ headers need C++20: pass -std=c++20, or use the C header tblob/tblob.h"
#endif
