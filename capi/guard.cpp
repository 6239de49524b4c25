#include "guard.hpp"

#include <array>
#include <new>

#include "handles.hpp"
#include "program/op_table.hpp"

namespace tblob::capi {
namespace {

/// Of fixed size, so that running out of memory can be reported, and a thread needs no clean-up.
class Message {
 public:
  void clear() { text_[length_ = 0] = '\0'; }
  Message& operator<<(std::string_view part) {
    length_ += part.copy(text_.data() + length_, text_.size() - 1 - length_);
    text_[length_] = '\0';
    return *this;
  }
  const char* text() const { return text_.data(); }

 private:
  std::array<char, 2048> text_{};
  std::size_t length_ = 0;
};

thread_local Message message;

/// More would not fit, and a count that is wrong must not lead far past its array.
constexpr std::int32_t kMostDescribed = 16;

void describe(const Operands& operands) {
  if (operands.tensors == nullptr) return;
  for (std::int32_t i = 0; i < std::min(operands.count, kMostDescribed); ++i) {
    if (operands.tensors[i] == nullptr) continue;
    const std::string number = operands.count > 1 ? detail::concat(" ", i) : "";
    message << detail::concat("; ", operands.label, number, ": ", operands.tensors[i]->blob());
  }
}

}  // namespace

tb_status report_failure(Context context, std::initializer_list<Operands> operands) noexcept {
  tb_status status = TB_ERROR_INTERNAL;
  message.clear();
  message << context.function;
  if (context.op >= 0 && context.op < core::kOpCount)
    message << "(" << core::kOps[context.op].name << ")";
  message << ": ";
  try {
    throw;
  } catch (const Error& error) {
    status = error.status();
    message << error.what();
  } catch (const std::bad_alloc&) {
    status = TB_ERROR_MEMORY;
    message << "out of memory";
  } catch (const std::exception& error) {
    message << error.what();
  } catch (...) {
    message << "an unknown exception";
  }
  try {
    // After a bad argument, a count may be the bad one, so its array is left unread.
    for (const Operands& group : operands) {
      if (status != TB_ERROR_ARGUMENT || group.count <= core::kMaxOpInputs) describe(group);
    }
  } catch (const std::bad_alloc&) {
    message << "; no memory to describe the operands";
  }
  return status;
}

const char* last_error() noexcept { return message.text(); }

}  // namespace tblob::capi
