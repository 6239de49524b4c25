#include "guard.hpp"

#include <array>
#include <cstdlib>
#include <new>

#include "handles.hpp"
#include "platform/platform.hpp"

namespace tblob::capi {
namespace {

/// Of fixed size, so that running out of memory can be reported.
class Message {
 public:
  constexpr explicit Message(std::string_view text = "")
      : length_(text.copy(text_.data(), text.size())) {}

  Message& operator<<(std::string_view part) {
    length_ += core::whole_characters(part, text_.size() - 1 - length_)
                   .copy(text_.data() + length_, part.size());
    text_[length_] = '\0';
    return *this;
  }
  const char* text() const { return text_.data(); }

 private:
  std::array<char, 2048> text_{};
  std::size_t length_ = 0;
};

constinit Message no_room("no memory is left for the message of the failed call");

// Not thread_local: in a library that dlopen has loaded, glibc allocates that on a thread's first
// use, and aborts if it cannot.
constinit core::PerThread messages([](void* message) {
  if (message != &no_room) std::free(message);
});

/// This thread's message, emptied; null if there is no memory for one.
Message* new_message() {
  void* room = messages.get();
  if (room == nullptr || room == &no_room) {
    room = std::malloc(sizeof(Message));
    if (!messages.set(room != nullptr ? room : &no_room)) std::free(std::exchange(room, nullptr));
  }
  return room != nullptr ? new (room) Message : nullptr;
}

/// More would not fit, and a count that is wrong must not lead far past its array.
constexpr std::int32_t kMostDescribed = 16;

void describe(const Operands& operands, Message& message) {
  if (operands.tensors == nullptr) return;
  for (std::int32_t i = 0; i < std::min(operands.count, kMostDescribed); ++i) {
    if (operands.tensors[i] == nullptr) continue;
    std::string number = operands.count > 1 ? detail::concat(" ", i) : "";
    if (operands.names != nullptr && i < std::ssize(*operands.names))
      number = " " + (*operands.names)[i];
    message << detail::concat("; ", operands.label, number, ": ", operands.tensors[i]->blob());
  }
}

}  // namespace

tb_status report_failure(Context context, std::initializer_list<Operands> operands) noexcept {
  tb_status status = TB_ERROR_INTERNAL;
  Message unkept;
  Message* const kept = new_message();
  Message& message = kept != nullptr ? *kept : unkept;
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
      if (status != TB_ERROR_ARGUMENT || group.count <= core::kMaxOpInputs)
        describe(group, message);
    }
  } catch (const std::bad_alloc&) {
    message << "; no memory to describe the operands";
  }
  return status;
}

const char* last_error() noexcept {
  const void* const message = messages.get();
  return message != nullptr ? static_cast<const Message*>(message)->text() : "";
}

}  // namespace tblob::capi
