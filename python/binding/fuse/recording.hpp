// One call of a fused function: its pending buffers, and when each gets computed.
#pragma once

#include <atomic>
#include <memory>

#include "fuse/statement.hpp"

namespace tblob::python::fuse {

struct StandIn;

/// Below this many elements, planning a view of a pending value takes longer than storing that.
inline constexpr std::int64_t kLeastPendingView = 1 << 16;

class Recording : public std::enable_shared_from_this<Recording> {
 public:
  /// `reporter` is None, or is called with each pass and each stop.
  explicit Recording(nb::handle reporter) : reporter_(nb::borrow(reporter)) {}

  Ref<Buffer> make_buffer(Buffer::Origin origin, nb::object owner, std::byte* base);
  /// Makes the node the value of a pending buffer, or of a new one.
  Ref<Buffer> hold(Ref<Node> node, Ref<Buffer> buffer = nullptr);
  /// For a buffer that has lost its last stand-in, and one that is being destroyed.
  void abandon(Buffer& buffer);
  void forget(Buffer& buffer);

  /// Stores some of its arguments, if the formula has grown too long.
  void keep_small(Node& node);
  /// Computes values into memory of their own. They become loads.
  void store(std::vector<Ref<Node>> nodes);
  void store(Node& node) { store(std::vector{Ref<Node>(&node)}); }
  void store_pending();
  /// Picks out the elements that a selection reads. It is then an ordinary value.
  void gather(Node& selection);
  /// Stores the values that keep more dead arrays alive than NumPy would have room for.
  void release_orphans();
  /// A quick test, which needs no turn.
  bool has_orphans() const { return orphan_bytes_.load(std::memory_order_relaxed) > 0; }
  /// A copy of the memory that a load reads takes its place.
  void snapshot(std::span<Node* const> loads);

  /// Sees to it that no pending value depends on what this place holds now.
  void protect(const Place& place, Node* written = nullptr);
  /// The same, for all memory of a buffer.
  void protect(const Buffer& buffer);
  /// Computes a value into memory, with broadcasting. It has the view's dtype.
  void write(Buffer& buffer, const View& view, Node& value);
  /// The same, but only once `temporary` has been freed, or at the next operation. So `u += f(u)`
  /// does not keep the old `u` for an `f(u)` that is about to go.
  void write_after(const StandIn& temporary, Buffer& buffer, const View& view, Node& value);
  bool awaits(const StandIn& stand_in) const { return postponed_.temporary == &stand_in; }

  bool is_reporting() const { return !reporter_.is_none(); }
  /// Notes, for the report, why fusing stops here.
  template <class... Parts>
  void note_stop(const Parts&... why) {
    if (is_reporting()) notes_.emplace_back("stop", detail::concat(why...));
  }

  std::vector<StandIn*> stand_ins;
  std::atomic<bool> is_open = true;
  std::atomic<int> foreign_calls = 0;  ///< Those under way.
  const char* refusal = nullptr;       ///< Why the operation at hand is left to NumPy.

 private:
  friend class Turn;

  struct Postponed {
    const StandIn* temporary = nullptr;
    Ref<Buffer> buffer{};
    View view{};
    Ref<Node> value{};
  };

  /// What a statement computes.
  struct Batch {
    std::vector<Ref<Node>> stored{};
    std::optional<Output> written{};
  };

  void run(Batch batch, std::span<const Ref<Node>> wanted = {});
  bool add_reused(Batch& batch, const Walk& walk, std::span<const Ref<Node>> wanted);
  bool try_run(const Batch& batch, const Walk& walk);
  void give_memory(Node& node, nb::object owner);
  /// Makes no pending value depend on the loads for which `is_affected` holds.
  template <class Test>
  void detach_from(const Test& is_affected, Node* written);
  /// For a named value that has just been written there.
  static void reread_if_better(Node& value, Buffer& buffer, const View& view);
  void catch_up();
  void report();

  std::atomic<const PyThreadState*> owner_ = nullptr;  ///< The thread whose turn it is.
  int turns_ = 0;
  std::vector<Buffer*> pending_;
  std::atomic<std::int64_t> orphan_bytes_ = 0;
  Postponed postponed_;
  nb::object reporter_;
  std::vector<std::pair<const char*, std::string>> notes_;
};

/// Holds a recording for one thread. The function may have started others, which use its stand-ins.
class Turn {
 public:
  explicit Turn(std::shared_ptr<Recording> recording);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  /// The recording, with any postponed write done.
  Recording& ready() const {
    if (recording_->postponed_.value) recording_->catch_up();
    return *recording_;
  }

 private:
  std::shared_ptr<Recording> recording_;
};

}  // namespace tblob::python::fuse
