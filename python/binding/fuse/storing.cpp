// Computing pending values, and choosing which of the named ones to keep on the way.
#include "fuse/recording.hpp"
#include "tblob/handles/indexing.hpp"

namespace tblob::python::fuse {
namespace {

/// A named value is computed again for each statement that uses it, since it may never be used
/// again. It is stored once that has cost this much for each element, as `a * x + y` has the second
/// time.
constexpr int kMostRepeatedCost = 8;
/// The same over all elements, since making an array takes as long as this many additions.
constexpr std::int64_t kLeastRepeatedWork = 1 << 14;
/// Beside a formula this costly, to store its value for nothing is a small loss.
constexpr int kCostly = 64;
/// It bounds the memory of a record, and the stack that a walk takes.
constexpr int kMostDepth = 200;
/// A norm or one step of a stencil has no more. Several steps in one pass would each be computed
/// again for the margins of the next.
constexpr int kMostShapedDepth = 4;
/// Dead arrays smaller than this together are not worth a pass.
constexpr std::int64_t kFewOrphanBytes = 1 << 18;

bool has(std::span<const Ref<Node>> nodes, const Node* node) {
  return std::ranges::find(nodes, node, &Ref<Node>::get) != nodes.end();
}

bool is_far_smaller_than_its_parts(const Node& node) {
  constexpr int kFactor = 8;
  return node.view.count() * kFactor <= node.weight.work;
}

/// Whether a named value is worth keeping even when it is first computed.
bool is_cheap_to_keep(const Node& node) {
  constexpr int kCostlyMask = 12;
  return is_far_smaller_than_its_parts(node) ||
         (node.view.dtype == DType::kBool && node.weight.cost >= kCostlyMask);
}

/// After tally_repeated_cost().
bool is_computed_too_often(const Node& node) {
  return node.holder != nullptr && node.tally >= kMostRepeatedCost &&
         node.tally * node.weight.work >= kLeastRepeatedWork;
}

/// Sets each tally to the cost of the parts of that node that were computed before, and that no
/// name below it will get kept.
void tally_repeated_cost(std::span<Node* const> nodes) {
  constexpr int kMost = 1 << 14;
  for (Node* const node : nodes) {
    int cost = 0;
    for (const Node* argument : node->arguments)
      cost += is_computed_too_often(*argument) ? 0 : argument->tally;
    if (node->computed > 0)
      cost =
          (std::min(node->computed, kMost) + 1) * (std::min(node->weight.cost, kMost) - kLoadCost);
    node->tally = std::min(cost, kMost);
  }
}

/// Sets each tally to the references that the node loses when these values have become loads.
void tally_lost_references(std::span<Node* const> nodes, std::span<const Ref<Node>> stored) {
  for (Node* const node : nodes) node->tally = 0;
  for (std::size_t id = nodes.size(); id-- > 0;) {
    const Node* const node = nodes[id];
    if (node->tally != node->references && !has(stored, node)) continue;
    for (Node* const argument : node->arguments) ++argument->tally;
  }
}

/// A dead array that nothing will read after this statement, and that it reads only element for
/// element. The value can take its place, as it would that of one of NumPy's temporaries.
nb::handle find_spent(std::span<Node* const> nodes, const View& wanted,
                      std::span<const nb::object> taken) {
  for (const Node* load : nodes) {
    if (load->kind != Node::Kind::kLoad || load->buffer->orphan_bytes != wanted.bytes()) continue;
    const Buffer& buffer = *load->buffer;
    const auto is_last_read = [&](const Node* node) {
      return node->buffer.get() == &buffer && node->tally == node->references &&
             node->view == wanted;
    };
    const auto is_owner = [&](const nb::object& other) { return other.is(buffer.owner); };
    if (std::ranges::count_if(nodes, is_last_read) != buffer.references || buffer.is_exposed() ||
        Py_REFCNT(buffer.owner.ptr()) != (buffer.guard ? 2 : 1) ||
        std::ranges::any_of(taken, is_owner))
      continue;
    const std::optional<RealArray> real = describe(buffer.owner);
    if (real && !real->is_tensor && !real->is_read_only && real->data == buffer.base &&
        real->view == wanted)
      return buffer.owner;
  }
  return {};
}

/// The node that cuts a formula most nearly in half.
Node& find_middle(std::span<Node* const> nodes) {
  const auto distance = [&](const Node* node) {
    const bool can_be_stored =
        !node->is_leaf() && node->kind != Node::Kind::kView && node != nodes.back();
    return can_be_stored ? std::abs(2 * node->listed - nodes.back()->listed) : INT32_MAX;
  };
  return **std::ranges::min_element(nodes, {}, distance);
}

}  // namespace

void Recording::keep_small(Node& node) {
  const int own_depth = node.kind == Node::Kind::kShaped ? 1 : 0;
  const auto is_full = [&](const Node* part) {
    return part->weight.depth >= kMostDepth ||
           part->weight.shaped_depth + own_depth > kMostShapedDepth;
  };
  if (node.weight.depth <= kMostDepth && node.weight.shaped_depth <= kMostShapedDepth) return;
  Walk().add(node);  // parts of it may have been stored since they were weighed
  for (Node* const argument : node.arguments) {
    if (!is_full(argument)) continue;
    note_stop("the formula has grown too long for one pass");
    // The value that views and joins are made of is most often read in other ways too.
    Node* cut = argument;
    while (cut->kind != Node::Kind::kElementwise && cut->arguments.size() == 1 &&
           cut->arguments[0]->weight.shaped_depth > 0)
      cut = cut->arguments[0];
    store(*cut);
    Walk().add(node);
    if (is_full(argument)) store(*argument);
  }
  Walk().add(node);
}

void Recording::store_pending() {
  std::vector<Ref<Node>> nodes(pending_.size());
  std::ranges::transform(pending_, nodes.begin(), &Buffer::value);
  store(std::move(nodes));
}

void Recording::store(std::vector<Ref<Node>> nodes) {
  for (Ref<Node>& node : nodes) {
    gather(*node);
    // A view has no memory of its own. It becomes a load with what it shows.
    if (node->kind == Node::Kind::kView) {
      store(*node->arguments[0]);
      node->weigh();
    }
  }
  // A value that others are made of comes out of their pass.
  if (nodes.size() > 1) {
    Walk walk;
    for (const Ref<Node>& node : nodes) walk.add(*node);
    std::ranges::sort(nodes, {}, [](const Ref<Node>& node) { return -node->id; });
  }
  for (const Ref<Node>& first : nodes) {
    if (first->is_leaf()) continue;
    Batch batch;
    for (const Ref<Node>& node : nodes) {
      if (!node->is_leaf() && node->view.shape == first->view.shape &&
          node->view.strides == first->view.strides && std::ssize(batch.stored) < kMostOutputs &&
          !has(batch.stored, node.get()))
        batch.stored.push_back(node);
    }
    run(std::move(batch), nodes);
  }
}

void Recording::run(Batch batch, std::span<const Ref<Node>> wanted) {
  for (bool may_add = true;;) {
    std::erase_if(batch.stored, [](const Ref<Node>& node) { return node->is_leaf(); });
    if (batch.stored.empty() && !batch.written) return;
    Walk walk;
    for (const Ref<Node>& node : batch.stored) walk.add(*node);
    if (batch.written) walk.add(*batch.written->value);
    if (fits_a_statement(walk.nodes())) {
      if (std::exchange(may_add, false) && !add_reused(batch, walk, wanted)) continue;
      if (try_run(batch, walk)) return;
    }
    if (batch.stored.size() + (batch.written ? 1 : 0) == 1) {
      store(find_middle(walk.nodes()));
    } else {
      const auto half = batch.stored.begin() + std::ssize(batch.stored) / 2;
      run({{half, batch.stored.end()}});
    }
  }
}

/// Adds the values among the walk's that are wanted or worth keeping. False if it has had to store
/// some at once, which ends the walk.
bool Recording::add_reused(Batch& batch, const Walk& walk, std::span<const Ref<Node>> wanted) {
  const std::span nodes = walk.nodes();
  const Node* const written = batch.written ? batch.written->value : nullptr;
  const auto is_output = [&](const Node* node) {
    return node == written || has(batch.stored, node);
  };
  if (std::ranges::none_of(
          nodes, [&](const Node* node) { return node->holder != nullptr && !is_output(node); }))
    return true;
  const bool is_shaped =
      std::ranges::any_of(nodes, [](const Node* node) { return node->weight.shaped_depth > 0; });
  const PerAxis& shape = batch.written ? batch.written->view->shape : batch.stored[0]->view.shape;
  tally_repeated_cost(nodes);

  // From the outputs down, since what lies below a kept value need not be kept as well.
  enum Use : std::uint8_t { kCovered, kNeeded, kReduced };
  SmallVector<Use, 64> uses(nodes.size(), kCovered);
  std::vector<Ref<Node>> apart;
  for (std::size_t id = nodes.size(); id-- > 0;) {
    Node* const node = nodes[id];
    const Use use = uses[id];
    const bool is_worth_it = use != kCovered && node->holder != nullptr &&
                             (is_computed_too_often(*node) || is_cheap_to_keep(*node) ||
                              (use == kReduced && node->weight.cost >= kCostly));
    if (!node->is_leaf() && !is_output(node) && (is_worth_it || has(wanted, node))) {
      const bool can_join =
          (is_shaped || node->view.shape == shape) && std::ssize(batch.stored) < kMostOutputs;
      (can_join ? batch.stored : apart).emplace_back(node);
    } else if (use != kCovered || is_output(node)) {
      const Use passed = node->kind == Node::Kind::kShaped && is_far_smaller_than_its_parts(*node)
                             ? kReduced
                             : kNeeded;
      for (const Node* argument : node->arguments)
        uses[argument->id] = std::max(uses[argument->id], passed);
    }
  }
  if (apart.empty()) return true;
  store(std::move(apart));
  return false;
}

bool Recording::try_run(const Batch& batch, const Walk& walk) {
  const std::span nodes = walk.nodes();
  const bool may_reuse =
      orphan_bytes_ > 0 && !batch.stored.empty() &&
      std::ranges::all_of(nodes, [](const Node* node) { return node->weight.shaped_depth == 0; });
  if (may_reuse) tally_lost_references(nodes, batch.stored);
  std::vector<nb::object> arrays;
  SmallVector<Output, 4> outputs;
  for (const Ref<Node>& node : batch.stored) {
    const nb::handle spent = may_reuse ? find_spent(nodes, node->view, arrays) : nb::handle();
    arrays.push_back(spent ? nb::borrow(spent) : new_array(node->view));
    outputs.push_back({node.get(), as_array(arrays.back().ptr())->data, &node->view});
  }
  if (batch.written) outputs.push_back(*batch.written);
  const std::string* const text = run_statement(nodes, outputs);
  if (text == nullptr) return false;
  if (is_reporting())
    notes_.emplace_back("pass", detail::concat(outputs.back().view->shape, ": ", *text));
  for (Node* const node : nodes) node->computed += node->is_leaf() ? 0 : 1;
  for (std::size_t i = 0; i < arrays.size(); ++i)
    give_memory(*batch.stored[i], std::move(arrays[i]));
  return true;
}

void Recording::give_memory(Node& node, nb::object owner) {
  const Ref<Node> kept(&node);
  const Ref<Buffer> buffer =
      node.holder != nullptr ? node.holder : make_buffer(Buffer::Origin::kOwn, {}, nullptr);
  forget(*buffer);
  buffer->base = as_array(owner.ptr())->data;
  buffer->owner = std::move(owner);
  buffer->bytes = node.view.bytes();
  node.become_load(*buffer, node.view);
  if (buffer->stand_ins == 0) abandon(*buffer);
}

void Recording::gather(Node& selection) {
  if (!selection.mask) return;
  if (selection.kind != Node::Kind::kSelect) {
    for (Node* const argument : selection.arguments) {
      gather(*argument);
      if (argument->kind != Node::Kind::kNumber) selection.view.shape = argument->view.shape;
    }
    selection.mask = selection.spread = nullptr;
    return selection.weigh();
  }
  for (Node* const argument : selection.arguments) store(*argument);
  const Tensor picked = [&] {
    const Tensor values = selection.arguments[0]->place().tensor();
    const Tensor mask = selection.arguments[1]->place().tensor();
    const Unlocked unlocked(values.count());
    return compress(values, mask);
  }();
  selection.view.shape = {picked.count()};
  if (is_reporting()) notes_.emplace_back("pass", detail::concat(picked.shape(), ": x0[x1]"));
  give_memory(selection, picked.count() == 0
                             ? new_array(selection.view)
                             : array_over({static_cast<std::byte*>(picked.data()), selection.view},
                                          box(picked), false));
}

void Recording::release_orphans() {
  if (orphan_bytes_ <= kFewOrphanBytes) return;
  std::int64_t saved = 0;
  for (const Buffer* buffer : pending_) saved += buffer->value->view.bytes();
  if (orphan_bytes_ <= saved) return;
  Walk walk;
  for (const Buffer* buffer : pending_) walk.add(*buffer->value);
  std::vector<Ref<Node>> readers;
  for (Node* const node : walk.nodes()) {
    const bool reads_orphan = (node->buffer && node->buffer->orphan_bytes > 0) ||
                              std::ranges::any_of(node->arguments, &Node::tally);
    node->tally = reads_orphan ? 1 : 0;
    if (reads_orphan && node->holder != nullptr) readers.emplace_back(node);
  }
  if (!readers.empty())
    note_stop("a value is computed to free the arrays that only it still reads");
  store(std::move(readers));
}

}  // namespace tblob::python::fuse
