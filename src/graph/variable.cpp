#include "graph/variable.hpp"

#include <atomic>
#include <unordered_map>

#include "call/formula.hpp"
#include "graph/walk.hpp"
#include "lower/lower.hpp"

namespace tblob::core {
namespace {

std::string fresh_name() {
  static std::atomic<std::int64_t> count{0};
  return concat("v", count.fetch_add(1, std::memory_order_relaxed));
}

/// An input of an operator, with the type that it has or is about to have.
struct Typed {
  const Variable* variable;
  const Type* type;
};

Type infer_unexplained(const Operator& op, std::span<const Typed> inputs) {
  if (op.constant) return {op.constant->layout().dense_like(Order::kC), op.constant->dtype()};
  if (op.kind == Operator::Kind::kAxes) {
    const Rearrangement plan = op.rearrange(inputs[0].type->layout);
    return {with_names(Layout::contiguous(plan.shape), plan.names), inputs[0].type->dtype};
  }
  if (op.pick)
    return {op.pick(inputs[0].type->layout).dense_like(Order::kC), inputs[0].type->dtype};
  Builder builder(evaluate_constants);
  if (op.reduction) {
    builder.track_shapes(std::array{&inputs[0].type->layout});
    const Term result = builder.reduce(*op.reduction, builder.input(0, inputs[0].type->dtype));
    return {builder.layout(result), builder.dtype(result)};
  }
  Terms values;
  SmallVector<const Layout*, kMaxOpInputs> layouts;
  for (const Typed& input : inputs) {
    const Operator& source = input.variable->source();
    values.push_back(source.constant && source.is_weak()
                         ? builder.number(number_in(*source.constant))
                         : builder.input(0, input.type->dtype));
    layouts.push_back(&input.type->layout);
  }
  const Term result = op.kind == Operator::Kind::kCast ? builder.cast(values[0], op.target)
                                                       : builder.apply(op.op, values);
  return {tblob::result_layout(layouts), builder.dtype(result)};
}

Type infer(const Operator& op, std::span<const Typed> inputs) {
  try {
    Type type = infer_unexplained(op, inputs);
    detail::checked_multiply(type.layout.count(), itemsize(type.dtype), "the size in bytes");
    return type;
  } catch (const Error& error) {
    std::string operands;
    for (const Typed& input : inputs)
      operands += concat(operands.empty() ? "" : " and ", input.variable->name(), " ", *input.type);
    fail(error.status(), op.name, " of ", operands, ": ", error.what());
  }
}

}  // namespace

std::string to_string(const Type& type) {
  return concat("(", type.dtype, " shape ", type.layout.shape,
                type.layout.is_named() ? " names " : "", type.layout.names, ")");
}

Variable::Variable(std::string name, Type type)
    : name_(name.empty() ? fresh_name() : std::move(name)), type_(std::move(type)) {
  detail::checked_multiply(type_.layout.count(), itemsize(type_.dtype), "the size in bytes");
}

Variable::Variable(Operator op, std::span<Variable* const> inputs)
    : name_(fresh_name()), operator_(std::move(op)) {
  SmallVector<Typed, kMaxOpInputs> typed;
  for (const Variable* input : inputs) typed.push_back({input, &input->type_});
  type_ = infer(operator_, typed);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    edges_[i].reader = this;
    edges_[i].link(*inputs[i]);
  }
}

void Variable::Edge::link(Variable& to) {
  to.retain();
  input = &to;
  newer = nullptr;
  older = std::exchange(to.newest_reader_, this);
  if (older != nullptr) older->newer = this;
}

Variable* Variable::Edge::unlink() {
  if (older != nullptr) older->newer = newer;
  (newer != nullptr ? newer->older : input->newest_reader_) = older;
  return std::exchange(input, nullptr);
}

void Variable::release() {
  Variable* dead = --references_ == 0 ? this : nullptr;
  while (dead != nullptr) {
    Variable* const variable = std::exchange(dead, dead->next_to_free_);
    for (Edge& edge : variable->edges_) {
      Variable* const input = edge.input != nullptr ? edge.unlink() : nullptr;
      if (input != nullptr && --input->references_ == 0)
        input->next_to_free_ = std::exchange(dead, input);
    }
    delete variable;
  }
}

Variable::List Variable::inputs() const {
  List list;
  for (const Edge& edge : edges_) {
    if (edge.input != nullptr) list.push_back(edge.input);
  }
  return list;
}

std::vector<Variable*> Variable::readers() const {
  std::vector<Variable*> list;
  for (const Edge* edge = newest_reader_; edge != nullptr; edge = edge->older) {
    const auto& edges = edge->reader->edges_;
    const bool is_first_use = &*std::find_if(edges.begin(), edges.end(), [&](const Edge& e) {
      return e.input == this;
    }) == edge;
    if (is_first_use) list.push_back(edge->reader);
  }
  std::reverse(list.begin(), list.end());
  return list;
}

void Variable::replace(Variable& other, bool check) {
  if (&other == this) return;
  if (check && (type_.layout.shape != other.type_.layout.shape ||
                type_.layout.names != other.type_.layout.names)) {
    fail(TB_ERROR_SHAPE, *this, " and ", other, " differ in shape or order");
  }
  const bool hands_over =
      edges_[0].input != nullptr && other.operator_.kind == Operator::Kind::kNone;
  std::vector<Variable*> affected =
      postorder(List{this}, [](const Variable& v) { return v.readers(); });
  bool cycle = std::find(affected.begin(), affected.end(), &other) != affected.end();
  if (hands_over) {
    // The readers of `other` come to depend on this operator too.
    const std::vector<Variable*> after_other =
        postorder(List{&other}, [](const Variable& v) { return v.readers(); });
    cycle = std::find(after_other.begin(), after_other.end(), this) != after_other.end();
    affected = postorder(List{this, &other}, [](const Variable& v) { return v.readers(); });
  }
  if (cycle) fail(TB_ERROR_GRAPH, "replacing ", *this, " with ", other, " would make a cycle");

  // Everything that can fail comes before the first change.
  std::unordered_map<const Variable*, Type> types{{&other, hands_over ? type_ : other.type_}};
  std::reverse(affected.begin(), affected.end());
  for (const Variable* reader : affected) {
    if (reader == this || reader == &other) continue;
    SmallVector<Typed, kMaxOpInputs> typed;
    for (const Variable* input : reader->inputs()) {
      if (input == this) input = &other;
      const auto changed = types.find(input);
      typed.push_back({input, changed != types.end() ? &changed->second : &input->type_});
    }
    types.emplace(reader, infer(reader->operator_, typed));
  }

  for (auto& [variable, type] : types) const_cast<Variable*>(variable)->type_ = std::move(type);
  Edge* edge = newest_reader_;
  while (edge != nullptr && edge->older != nullptr) edge = edge->older;
  while (edge != nullptr) {
    Edge* const moved = std::exchange(edge, edge->newer);
    --moved->unlink()->references_;  // the caller has one more
    moved->link(other);
  }
  if (!hands_over) return;
  std::swap(operator_, other.operator_);
  for (std::size_t i = 0; i < edges_.size() && edges_[i].input != nullptr; ++i) {
    other.edges_[i].reader = &other;
    other.edges_[i].link(*edges_[i].input);
    --edges_[i].unlink()->references_;
  }
}

}  // namespace tblob::core
