// What a fused function has recorded. A *node* is a value, which never changes. A *buffer* is the
// memory of an array and of its views. A *pending* buffer has no memory yet, and only a node that
// says what it will hold.
#pragma once

#include <string>
#include <vector>

#include "fuse/numpy.hpp"

namespace tblob::python::fuse {

class Recording;
struct Buffer;
struct Node;

/// Each operation makes a few of these, for which Python's allocator is the quickest. The count is
/// not atomic, since their recording is locked.
struct Counted {
  static void* operator new(std::size_t bytes) {
    void* const memory = PyMem_Malloc(bytes);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
  }
  static void operator delete(void* memory) { PyMem_Free(memory); }

  int references = 0;
};

template <class T>
void retain(T* counted) {
  if (counted != nullptr) ++counted->references;
}
template <class T>
void release(T* counted) {
  if (counted != nullptr && --counted->references == 0) delete counted;
}

template <class T>
struct Ref : detail::Reference<T, retain<T>, fuse::release<T>> {
  Ref(T* counted = nullptr) : detail::Reference<T, retain<T>, fuse::release<T>>(counted) {
    retain(counted);
  }
  T* operator->() const { return this->get(); }
  T& operator*() const { return *this->get(); }
  explicit operator bool() const { return this->get() != nullptr; }
};

/// How an operation or a cast is written for some dtypes, so that it does what NumPy's loop does.
struct Loop {
  std::string pattern;  ///< Text, with {0}, {1} and so on for the arguments.
  DType result{};
  SmallVector<DType, 3> arguments{};  ///< The dtypes to which numbers are converted.
  int cost = 0;                       ///< In additions.
};

/// Of reading an element from memory, in additions.
inline constexpr int kLoadCost = 2;

/// What it takes to compute a value.
struct Weight {
  int depth = 0;
  int shaped_depth = 0;   ///< The most views, joins and reductions in a row.
  int cost = 0;           ///< For each element, in additions. A shared part counts for each use.
  std::int64_t work = 0;  ///< The elements of its largest part.
};

struct Node : Counted {
  enum class Kind : std::uint8_t {
    kLoad,
    kNumber,
    kElementwise,
    kView,    ///< Of its argument, as if that lay in memory as NumPy would have it.
    kShaped,  ///< Any other function whose result has a shape of its own.
    kSelect,  ///< `values[mask]`
  };

  Node(Kind kind, const View& view) : kind(kind), view(view) {}
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node();

  static Ref<Node> load(Buffer& buffer, const View& view);
  static Ref<Node> number(DType dtype, const RawNumber& element);
  static Ref<Node> apply(const Loop& loop, const View& view, std::span<Node* const> arguments);
  static Ref<Node> of_text(Kind kind, std::string pattern, int cost, const View& view,
                           std::span<Node* const> arguments);

  /// From now on the same value is read from memory.
  void become_load(Buffer& from, const View& where);
  /// The same, but it keeps the layout that views of it count on.
  void become_copy(Node& source);
  /// Brings its weight up to date with its arguments, some of which may have been stored.
  void weigh();

  bool is_leaf() const { return kind <= Kind::kNumber; }
  bool is_copy() const;
  std::string_view pattern() const { return loop != nullptr ? loop->pattern : text; }
  /// Of a load.
  Place place() const;

  Kind kind;
  /// Of a load or a view, where it reads. Of any other, the layout that NumPy would give it.
  View view;
  SmallVector<Node*, 3> arguments;  ///< It has a reference to each.
  const Loop* loop = nullptr;
  std::string text;  ///< Its pattern, if it has no loop.
  int own_cost = 0;
  RawNumber element{};
  Ref<Buffer> buffer;
  Buffer* holder = nullptr;  ///< The pending buffer whose value it is.

  // A *selection* is an elementwise formula of arrays that are all indexed by one mask. Its length
  // is unknown until it is gathered. `spread` is the same formula on all their elements.
  Ref<Node> mask;
  Ref<Node> spread;

  Weight weight;
  int computed = 0;  ///< How often it has been computed and not kept.

  // For one walk over the nodes.
  std::uint64_t mark = 0;
  int id = 0;
  int listed = 0;  ///< The nodes that the walk first met on its way through this one.
  int tally = 0;

 private:
  void add_arguments(std::span<Node* const> given);
  void drop_arguments();
};

struct Buffer : Counted {
  enum class Origin : std::uint8_t {
    kOwn,       ///< The function made it.
    kArgument,  ///< Other threads may be using other elements of it.
    kPlain,     ///< An array that has no stand-in.
  };

  Buffer(Recording& recording, Origin origin, nb::object owner, std::byte* base)
      : recording(recording), origin(origin), owner(std::move(owner)), base(base) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  /// Whether NumPy could write it without notice. No read of it may then be put off.
  bool is_exposed() const {
    return is_pinned || origin == Origin::kPlain || (guard && Py_REFCNT(guard.ptr()) > 1);
  }
  /// The base of each array over this memory that is handed out, so that its count tells whether
  /// any still lives.
  nb::handle make_guard();

  int stand_ins = 0;
  Recording& recording;
  Origin origin;
  Ref<Node> value;  ///< Only while it is pending.
  nb::object owner;
  std::byte* base;
  nb::object guard;
  bool is_pinned = false;         ///< It is exposed for good.
  std::int64_t bytes = 0;         ///< Of an own buffer.
  std::int64_t orphan_bytes = 0;  ///< The same, once only pending values keep it alive.
  std::size_t position = 0;       ///< Among its recording's pending buffers.
};

/// The pattern of a copy.
const Loop& copy_loop();

/// Lists nodes so that each follows its arguments, and numbers them. Walks do not nest.
class Walk {
 public:
  void add(Node& node);
  bool has(const Node& node) const { return node.mark == mark_; }
  /// Lists the node without what it is made of.
  void add_alone(Node& node);
  std::span<Node* const> nodes() const { return nodes_; }

 private:
  static std::uint64_t next_mark();

  std::uint64_t mark_ = next_mark();
  SmallVector<Node*, 64> nodes_;
};

}  // namespace tblob::python::fuse
