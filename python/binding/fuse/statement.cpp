#include "fuse/statement.hpp"

#include <charconv>
#include <unordered_map>

namespace tblob::python::fuse {
namespace {

// The limits of one statement, which lie within those of an expression.
constexpr int kMostNodes = 1500;
constexpr int kMostLoads = 56;
constexpr int kMostShaped = 28;
constexpr std::size_t kMostInputs = 64;
constexpr std::size_t kMostText = 60000;
/// Of all the keys that a thread keeps, which is room for about a thousand ordinary statements.
constexpr std::size_t kMostKeyBytes = 1 << 18;

/// The tensors for an operand's last two places, between which solvers often alternate. They borrow
/// their memory.
class Wrapped {
 public:
  tb_tensor* of(const Place& place) {
    for (const Entry& entry : entries_) {
      if (entry.data == place.data() && place == Place{entry.data - entry.view.offset, entry.view})
        return entry.tensor.get();
    }
    Entry& older = entries_[++turn_ % entries_.size()];
    older.tensor = place.tensor();
    older.data = place.data();
    older.view = place.view;
    return older.tensor.get();
  }

 private:
  struct Entry {
    std::byte* data = nullptr;
    View view;
    Tensor tensor;
  };

  std::array<Entry, 2> entries_;
  unsigned turn_ = 0;
};

/// A number is a literal, which the library can simplify with, until a run brings another value.
struct Parameter {
  RawNumber element;
  bool varies;
  Wrapped input{};
};

struct Statement {
  std::vector<Parameter> numbers;
  std::vector<Wrapped> arrays;
  std::string text;
  std::optional<Expr> expression;
};

/// The leaves of some nodes, and a key for all else about them.
struct Structure {
  SmallVector<const Node*, 16> loads;  ///< Each place once.
  SmallVector<const Node*, 16> numbers;
  SmallVector<std::uint64_t, 128> key;

  /// Leaves in each leaf's tally its place in its list.
  Structure(std::span<Node* const> nodes, std::span<const Output> outputs) {
    for (Node* const node : nodes) node->is_leaf() ? add_leaf(*node) : add_step(*node);
    for (const Output& output : outputs) add(kOutput, output.value->id);
  }

 private:
  enum Tag : std::uint8_t { kLoad, kNumber, kLoop, kText, kArgument, kOutput };

  void add(Tag tag, std::uint64_t value) { key.push_back(value << 3 | tag); }

  void add_leaf(Node& leaf) {
    if (leaf.kind == Node::Kind::kNumber) {
      leaf.tally = static_cast<int>(numbers.size());
      numbers.push_back(&leaf);
      return add(kNumber, static_cast<std::uint64_t>(leaf.view.dtype));
    }
    const auto is_same = [&](const Node* load) { return load->place() == leaf.place(); };
    leaf.tally = static_cast<int>(std::ranges::find_if(loads, is_same) - loads.begin());
    if (leaf.tally == std::ssize(loads)) loads.push_back(&leaf);
    add(kLoad, leaf.tally);
  }

  void add_step(const Node& step) {
    if (step.loop != nullptr) {
      add(kLoop, reinterpret_cast<std::uintptr_t>(step.loop));
    } else {
      add(kText, step.text.size());
      const std::size_t start = key.size();
      key.resize(start + step.text.size() / sizeof(key[0]) + 1);
      std::memcpy(&key[start], step.text.data(), step.text.size());
    }
    for (const Node* argument : step.arguments) add(kArgument, argument->id);
  }
};

bool is_complex(DType dtype) { return dtype_to_dlpack(dtype).code == kDLComplex; }

std::string literal_of(const Node& number) {
  RawNumber element = number.element;
  const Tensor scalar = Place{element.data(), number.view}.tensor();
  std::array<char, 32> digits{};
  const auto written = [&](auto value) {
    return std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  };
  const std::uint8_t code = dtype_to_dlpack(number.view.dtype).code;
  std::string text = code == kDLFloat  ? written(scalar.item<double>())
                     : code == kDLUInt ? written(scalar.item<std::uint64_t>())
                                       : written(scalar.item<std::int64_t>());
  if (code == kDLFloat && text.find_first_of(".en") == std::string::npos) text += ".0";
  return detail::concat(number.view.dtype, "(", text, ")");
}

/// A line for each step, as in `v2 = add(x0, float64(1.5))`, and then the outputs.
std::string text_of(std::span<Node* const> nodes, std::span<const Output> outputs,
                    const Statement& statement) {
  std::string text;
  std::vector<std::string> names;
  for (const Node* node : nodes) {
    if (node->kind == Node::Kind::kLoad) {
      names.push_back(detail::concat("x", node->tally));
    } else if (node->kind == Node::Kind::kNumber) {
      names.push_back(statement.numbers[node->tally].varies ? detail::concat("n", node->tally)
                                                            : literal_of(*node));
    } else {
      names.push_back(detail::concat("v", node->id));
      text += names.back() + " = ";
      std::string_view rest = node->pattern();
      for (std::size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
        std::size_t which = 0;
        const char* const close = std::from_chars(&rest[open + 1], rest.end(), which).ptr;
        text.append(rest.substr(0, open)).append(names[node->arguments[which]->id]);
        rest = {close + 1, rest.end()};
      }
      text.append(rest).append("; ");
    }
  }
  for (const Output& output : outputs)
    text.append(&output == outputs.data() ? "" : ", ").append(names[output.value->id]);
  return text;
}

Statement& find_statement(const Structure& structure, std::size_t outputs) {
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };
  thread_local std::unordered_map<std::string, Statement, Hash, std::equal_to<>> known;
  thread_local std::size_t key_bytes = 0;
  const std::string_view key(reinterpret_cast<const char*>(structure.key.data()),
                             structure.key.size() * sizeof(std::uint64_t));
  if (const auto found = known.find(key); found != known.end()) return found->second;
  if ((key_bytes += key.size()) > kMostKeyBytes) {
    known.clear();
    key_bytes = key.size();
  }
  Statement statement;
  statement.arrays.resize(structure.loads.size() + outputs);
  for (const Node* number : structure.numbers)
    statement.numbers.push_back({number->element, is_complex(number->view.dtype)});
  return known.emplace(key, std::move(statement)).first->second;
}

Expr parse(const Statement& statement, std::size_t loads) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < loads; ++i) names.push_back(detail::concat("x", i));
  for (std::size_t i = 0; i < statement.numbers.size(); ++i) {
    if (statement.numbers[i].varies) names.push_back(detail::concat("n", i));
  }
  std::vector<const char*> pointers(names.size());
  std::ranges::transform(names, pointers.begin(), &std::string::c_str);
  return {statement.text, pointers};
}

}  // namespace

bool fits_a_statement(std::span<Node* const> nodes) {
  int shaped = 0;
  int loads = 0;
  for (const Node* node : nodes) {
    shaped += node->kind == Node::Kind::kShaped ? 1 : 0;
    loads += node->kind == Node::Kind::kLoad ? 1 : 0;
  }
  return std::ssize(nodes) <= kMostNodes && shaped <= kMostShaped &&
         (loads <= kMostLoads || std::ssize(Structure(nodes, {}).loads) <= kMostLoads);
}

const std::string* run_statement(std::span<Node* const> nodes, std::span<const Output> outputs) {
  const Structure structure(nodes, outputs);
  Statement& statement = find_statement(structure, outputs.size());
  SmallVector<tb_tensor*, 16> inputs;
  for (const Node* load : structure.loads)
    inputs.push_back(statement.arrays[load->tally].of(load->place()));
  for (const Node* number : structure.numbers) {
    Parameter& parameter = statement.numbers[number->tally];
    if (std::exchange(parameter.element, number->element) != number->element &&
        !std::exchange(parameter.varies, true))
      statement.expression.reset();
    if (parameter.varies)
      inputs.push_back(parameter.input.of({parameter.element.data(), number->view}));
  }
  if (inputs.size() > kMostInputs) return nullptr;
  if (!statement.expression) {
    statement.text = text_of(nodes, outputs, statement);
    if (statement.text.size() > kMostText) return nullptr;
    statement.expression = parse(statement, structure.loads.size());
  }

  SmallVector<tb_tensor*, 4> results;
  std::int64_t work = 0;
  for (const auto& [value, base, view] : outputs) {
    results.push_back(statement.arrays[structure.loads.size() + results.size()].of({base, *view}));
    work = std::max({work, value->weight.work, view->count()});
  }
  const Unlocked unlocked(work);
  detail::check(tb_expr_run(statement.expression->get(), results.data(), detail::length_of(results),
                            inputs.data(), detail::length_of(inputs), nullptr));
  return &statement.text;
}

}  // namespace tblob::python::fuse
