#include "fuse/values.hpp"

#include <atomic>

#include "fuse/recording.hpp"

namespace tblob::python::fuse {
namespace {

/// Shared parts can double a cost at each step.
constexpr int kMostCost = 1 << 20;

}  // namespace

Node::~Node() { drop_arguments(); }

Ref<Node> Node::load(Buffer& buffer, const View& view) {
  Ref<Node> node(new Node(Kind::kLoad, view));
  node->buffer = &buffer;
  node->weigh();
  return node;
}

Ref<Node> Node::number(DType dtype, const RawNumber& element) {
  Ref<Node> node(new Node(Kind::kNumber, View(dtype)));
  node->element = element;
  return node;
}

Ref<Node> Node::apply(const Loop& loop, const View& view, std::span<Node* const> arguments) {
  Ref<Node> node(new Node(Kind::kElementwise, view));
  node->loop = &loop;
  node->own_cost = loop.cost;
  node->add_arguments(arguments);
  return node;
}

Ref<Node> Node::of_text(Kind kind, std::string pattern, int cost, const View& view,
                        std::span<Node* const> arguments) {
  Ref<Node> node(new Node(kind, view));
  node->text = std::move(pattern);
  node->own_cost = cost;
  node->add_arguments(arguments);
  return node;
}

void Node::become_load(Buffer& from, const View& where) {
  buffer = &from;
  kind = Kind::kLoad;
  view = where;
  computed = 0;
  drop_arguments();
  weigh();
}

void Node::become_copy(Node& source) {
  drop_arguments();
  kind = Kind::kElementwise;
  loop = &copy_loop();
  own_cost = computed = 0;
  add_arguments(std::array{&source});
}

void Node::weigh() {
  if (kind == Kind::kView && arguments[0]->kind == Kind::kLoad) {
    view.offset += arguments[0]->view.offset;
    return become_load(*arguments[0]->buffer, view);
  }
  weight = {.cost = kind == Kind::kLoad ? kLoadCost : own_cost, .work = view.count()};
  for (const Node* argument : arguments) {
    const Weight& part = argument->weight;
    weight = {std::max(weight.depth, part.depth + 1),
              std::max(weight.shaped_depth, part.shaped_depth),
              std::min(weight.cost + part.cost, kMostCost), std::max(weight.work, part.work)};
  }
  weight.shaped_depth += kind == Kind::kView || kind == Kind::kShaped ? 1 : 0;
}

bool Node::is_copy() const { return kind == Kind::kElementwise && loop == &copy_loop(); }

Place Node::place() const { return {buffer->base, view}; }

void Node::add_arguments(std::span<Node* const> given) {
  for (Node* const argument : given) {
    arguments.push_back(argument);
    retain(argument);
  }
  weigh();
}

void Node::drop_arguments() {
  for (; !arguments.empty(); arguments.pop_back()) release(arguments.back());
  mask = spread = nullptr;
}

Buffer::~Buffer() { recording.forget(*this); }

nb::handle Buffer::make_guard() {
  if (guard) return guard;
  guard = checked(PyCapsule_New(owner.ptr(), nullptr, [](PyObject* self) {
    Py_DECREF(static_cast<PyObject*>(PyCapsule_GetPointer(self, nullptr)));
  }));
  owner.inc_ref();
  return guard;
}

const Loop& copy_loop() {
  static const Loop kCopy{"{0}"};
  return kCopy;
}

void Walk::add(Node& node) {
  if (has(node)) return;
  // A view of what has been stored is a load, and its argument is no part of the walk.
  if (node.kind == Node::Kind::kView) node.weigh();
  const std::size_t before = nodes_.size();
  for (Node* const argument : node.arguments) add(*argument);
  if (!node.is_leaf()) node.weigh();
  add_alone(node);
  node.listed = static_cast<int>(nodes_.size() - before);
}

void Walk::add_alone(Node& node) {
  node.mark = mark_;
  node.id = static_cast<int>(nodes_.size());
  node.tally = 0;
  nodes_.push_back(&node);
}

std::uint64_t Walk::next_mark() {
  static constinit std::atomic<std::uint64_t> last{0};
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

}  // namespace tblob::python::fuse
