// Writes to memory, and what pending values need saved before them.
#include "fuse/recording.hpp"

namespace tblob::python::fuse {
namespace {

/// A value that costs less is as soon computed again as read from where it was written.
constexpr int kLeastRereadCost = 8;

}  // namespace

void Recording::snapshot(std::span<Node* const> loads) {
  constexpr std::int64_t kMostForOneThread = 1 << 16;
  Range range;
  for (const Node* load : loads) range.include(load->place().range());
  const std::int64_t length = range.end - range.first;
  // If it has the layout of an array, a result can take its place later.
  const auto is_all = [&](const Node* load) {
    return load->view.bytes() == length && load->view.strides == dense_strides(load->view.shape);
  };
  const auto whole = std::ranges::find_if(loads, is_all);
  nb::object array =
      new_array(whole != loads.end()
                    ? View((*whole)->view.dtype, (*whole)->view.shape, (*whole)->view.strides)
                    : View(DType::kUInt8, {length}, {1}));
  std::byte* const start = as_array(array.ptr())->data;
  if (length <= kMostForOneThread) {
    std::memcpy(start, range.first, length);
  } else {
    const View bytes{DType::kUInt8, {length}, {1}};
    const Unlocked unlocked(length);
    copy(Place{start, bytes}.tensor(), Place{range.first, bytes}.tensor());
  }
  const Ref<Buffer> saved = make_buffer(Buffer::Origin::kOwn, std::move(array), start);
  saved->bytes = length;
  abandon(*saved);
  for (Node* const load : loads) {
    load->view.offset = load->place().data() - range.first;
    load->buffer = saved;
  }
}

// Either the values that read the memory are computed, or the memory is copied for them. The copy
// wins where several have names, since most of those are never used again.
template <class Test>
void Recording::detach_from(const Test& is_affected, Node* written) {
  for (;;) {
    Walk walk;
    if (written != nullptr) walk.add_alone(*written);
    for (const Buffer* buffer : pending_) walk.add(*buffer->value);
    SmallVector<Node*, 16> loads;
    std::vector<Ref<Node>> readers;
    std::vector<Ref<Node>> copies;
    Range read;
    std::int64_t bytes = 0;
    for (Node* const node : walk.nodes().subspan(written != nullptr ? 1 : 0)) {
      const bool is_load = node->kind == Node::Kind::kLoad;
      node->tally =
          (is_load ? is_affected(*node) : std::ranges::any_of(node->arguments, &Node::tally)) ? 1
                                                                                              : 0;
      if (node->tally == 0) continue;
      if (is_load) {
        loads.push_back(node);
        read.include(node->place().range());
      } else if (node->holder != nullptr) {
        (node->is_copy() && node->arguments[0]->is_leaf() ? copies : readers).emplace_back(node);
        bytes += (node->mask ? node->spread->view : node->view).bytes();
      }
    }
    if (loads.empty()) return;
    if (!copies.empty()) {
      store(std::move(copies));
    } else if (read.end - read.first + orphan_bytes_ <= bytes + bytes / 4) {
      note_stop("an array is copied before it changes, for the values that still read it");
      return snapshot(loads);
    } else {
      note_stop("a value is computed before the array that it reads changes");
      return store(std::move(readers));
    }
  }
}

void Recording::protect(const Place& place, Node* written) {
  if (pending_.empty()) return;
  const Range range = place.range();
  Tensor tensor;
  const auto overlaps = [&](const Node& load) {
    if (!load.place().range().meets(range)) return false;
    if (load.place().data() == place.data()) return true;
    if (tensor.get() == nullptr) tensor = place.tensor();
    return detail::ask<std::int32_t>(tb_may_share_memory, tensor.get(),
                                     load.place().tensor().get()) != 0;
  };
  detach_from(overlaps, written);
}

void Recording::protect(const Buffer& buffer) {
  if (buffer.references > buffer.stand_ins)
    detach_from([&](const Node& load) { return load.buffer.get() == &buffer; }, nullptr);
}

void Recording::write(Buffer& buffer, const View& view, Node& value) {
  // Once it is written, a named value can be read from there, so it needs no saving.
  const bool can_be_reread =
      value.holder != nullptr && value.view.shape == view.shape && !buffer.is_exposed();
  protect({buffer.base, view}, can_be_reread ? &value : nullptr);
  Ref<Node> result(&value);
  if (value.weight.shaped_depth > 0 && value.view.shape != view.shape) {
    result =
        Node::of_text(Node::Kind::kShaped, detail::concat("broadcast_to({0}, ", view.shape, ")"), 0,
                      view, std::array{&value});
  }
  run({.written = Output{result.get(), buffer.base, &view}});
  if (can_be_reread && !value.is_leaf()) reread_if_better(value, buffer, view);
  release_orphans();
}

void Recording::reread_if_better(Node& value, Buffer& buffer, const View& view) {
  Walk walk;
  walk.add(value);
  const Range range = Place{buffer.base, view}.range();
  const auto is_overwritten = [&](const Node* node) {
    return node->kind == Node::Kind::kLoad && node->place().range().meets(range);
  };
  if (value.weight.cost >= kLeastRereadCost || std::ranges::any_of(walk.nodes(), is_overwritten))
    value.become_copy(*Node::load(buffer, view));
}

void Recording::write_after(const StandIn& temporary, Buffer& buffer, const View& view,
                            Node& value) {
  postponed_ = {&temporary, &buffer, view, &value};
}

void Recording::catch_up() {
  Postponed due = std::exchange(postponed_, {});
  try {
    write(*due.buffer, due.view, *due.value);
  } catch (...) {
    // Memory has run out. If that cannot be raised here, it is by the next operation.
    postponed_ = std::move(due);
    throw;
  }
}

}  // namespace tblob::python::fuse
