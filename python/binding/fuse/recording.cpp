// The recording's lists, its lock and its report. storing.cpp and writing.cpp have the rest.
#include "fuse/recording.hpp"

#include <thread>

namespace tblob::python::fuse {

Ref<Buffer> Recording::make_buffer(Buffer::Origin origin, nb::object owner, std::byte* base) {
  return new Buffer(*this, origin, std::move(owner), base);
}

Ref<Buffer> Recording::hold(Ref<Node> node, Ref<Buffer> buffer) {
  // Each write looks through all pending values.
  constexpr std::size_t kMostPending = 256;
  if (buffer) {
    buffer->value->holder = nullptr;
  } else {
    if (pending_.size() >= kMostPending) {
      note_stop("more than ", kMostPending, " values are pending");
      store_pending();
    }
    buffer = make_buffer(Buffer::Origin::kOwn, {}, nullptr);
    buffer->position = pending_.size();
    pending_.push_back(buffer.get());
  }
  node->holder = buffer.get();
  buffer->value = std::move(node);
  return buffer;
}

void Recording::abandon(Buffer& buffer) {
  if (buffer.bytes == 0 || buffer.orphan_bytes != 0) return;
  buffer.orphan_bytes = buffer.bytes;
  orphan_bytes_ += buffer.bytes;
}

void Recording::forget(Buffer& buffer) {
  if (buffer.orphan_bytes != 0) orphan_bytes_ -= std::exchange(buffer.orphan_bytes, 0);
  if (!buffer.value) return;
  pending_.back()->position = buffer.position;
  pending_[buffer.position] = pending_.back();
  pending_.pop_back();
  buffer.value->holder = nullptr;
  buffer.value = nullptr;
}

void Recording::report() {
  const nb::error_scope pending;
  for (const auto& [kind, text] : std::exchange(notes_, {})) {
    PyObject* const result = PyObject_CallFunction(reporter_.ptr(), "ss", kind, text.c_str());
    result != nullptr ? Py_DECREF(result) : PyErr_WriteUnraisable(reporter_.ptr());
  }
}

Turn::Turn(std::shared_ptr<Recording> recording) : recording_(std::move(recording)) {
  // Every operation takes a turn and hardly any has to wait, so a mutex would cost too much.
  const PyThreadState* const self = PyThreadState_Get();
  std::atomic<const PyThreadState*>& owner = recording_->owner_;
  for (const PyThreadState* seen = nullptr;
       !owner.compare_exchange_strong(seen, self, std::memory_order_acquire) && seen != self;
       seen = nullptr) {
    const Unlocked unlocked(Unlocked::kLeastElements);  // the owner needs the GIL
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  ++recording_->turns_;
}

Turn::~Turn() {
  if (recording_->turns_ == 1 && !recording_->notes_.empty()) recording_->report();
  if (--recording_->turns_ == 0) recording_->owner_.store(nullptr, std::memory_order_release);
}

}  // namespace tblob::python::fuse
