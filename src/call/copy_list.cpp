#include "call/copy_list.hpp"

namespace tblob::core {

void CopyList::add(const Tensor& output, const Tensor& input) {
  const std::array outputs{&output};
  const std::array inputs{&input};
  const Call call{kCopy, outputs, inputs, options_};
  if (const CallKey key(call); slots_.empty() || !slots_.front().serves(key, call)) {
    Application application(kCopy, inputs, options_);
    slots_.emplace_front().prepare(key, call, application, outputs);
  }
  if (output.count() > 0) copies_.emplace_back(output, input, slots_.front().prepared());
}

void CopyList::reserve() {
  if (copies_.empty()) return;
  int threads = 1;
  std::int64_t bytes = 0;
  for (const Copy& copy : copies_) {
    threads = std::max(threads, copy.call.threads);
    bytes = std::max(bytes, copy.call.scratch_bytes);
  }
  scratch_ = std::make_unique<Scratch>(threads, bytes);
  for (Copy& copy : copies_)
    copy.execution.emplace(copy.call, *scratch_, std::array{copy.output.data()},
                           std::array{&std::as_const(copy.input)});
}

void CopyList::run() noexcept {
  for (Copy& copy : copies_) {
    if (copy.execution) copy.execution->run();
  }
}

}  // namespace tblob::core
