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
  if (op.constant) {
    require_host(*op.constant);
    return {op.constant->layout().dense_like(Order::kC), op.constant->dtype()};
  }
  Builder builder(evaluate_constants);
  Terms values;
  SmallVector<const Layout*, kMaxOpInputs> layouts;
  for (const Typed& input : inputs) layouts.push_back(&input.type->layout);
  const Operation& operation = op.operation;
  if (operation.is_shaped()) builder.track_shapes(layouts);
  for (const auto& [variable, type] : inputs) {
    values.push_back(variable->is_weak()
                         ? builder.number(number_in(variable->constant().value()))
                         : builder.input(static_cast<int>(values.size()), type->dtype));
  }
  const Term result =
      operation.build(builder, values, operation.saturation == Operation::Saturation::kAlways);
  return {operation.is_shaped() ? builder.layout(result) : tblob::result_layout(layouts),
          builder.dtype(result)};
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
    fail(error.status(), op.constant ? "constant" : op.operation.name(), " of ", operands, ": ",
         error.what());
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
    : name_(fresh_name()), operator_(std::move(op)), edges_(inputs.size()) {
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
      Variable* const input = edge.unlink();
      if (--input->references_ == 0) input->next_to_free_ = std::exchange(dead, input);
    }
    delete variable;
  }
}

Variable::List Variable::inputs() const {
  List list;
  for (const Edge& edge : edges_) list.push_back(edge.input);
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
  const bool hands_over = !edges_.empty() && other.operator_name() == nullptr;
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
  std::swap(edges_, other.edges_);
  for (Edge& own : other.edges_) own.reader = &other;
}

}  // namespace tblob::core
