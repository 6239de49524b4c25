#include "lower/listing.hpp"

#include <algorithm>
#include <vector>

#include "passes/print.hpp"

namespace tblob::core {
namespace {

using detail::concat;

std::string_view name_of(Opcode opcode) {
  constexpr std::array<std::string_view, kEnd + 1 - kTypedOpcodes> kNames{"join",
                                                                          "interleave",
                                                                          "round_to_odd",
                                                                          "round and cast",
                                                                          "round_trip",
                                                                          "at_least",
                                                                          "at_most",
                                                                          "load",
                                                                          "load",
                                                                          "load",
                                                                          "load",
                                                                          "store",
                                                                          "combine and store",
                                                                          "spill",
                                                                          "keep",
                                                                          "pause",
                                                                          "resume",
                                                                          "end"};
  static_assert(!kNames.back().empty(), "every opcode has a name");
  return opcode < kTypedOpcodes ? typed_name(opcode) : kNames[opcode - kTypedOpcodes];
}

/// Numbers the frame's scalars and spills in the order in which they appear.
class PlaceNames {
 public:
  explicit PlaceNames(std::span<const std::string> operands) : operands_(operands) {}

  std::string of(const Place& place) {
    if (place.port != 0) return " " + operands_[place.port - 1];
    if (place.offset == 0) return "";
    std::vector<std::int32_t>& seen = place.is_scalar ? scalars_ : spills_;
    const auto number = std::find(seen.begin(), seen.end(), place.offset) - seen.begin();
    if (number == std::ssize(seen)) seen.push_back(place.offset);
    return concat(place.is_scalar ? " scalar " : " block ", number);
  }

 private:
  std::span<const std::string> operands_;
  std::vector<std::int32_t> scalars_;
  std::vector<std::int32_t> spills_;
};

/// A math function is a step, and so is all the arithmetic between two of them.
int count_steps(std::span<const Stage> stages) {
  int steps = 0;
  bool in_arithmetic = false;
  for (const Stage& stage : stages) {
    if (stage.opcode >= kLoad) continue;
    const bool is_function =
        stage.opcode < kOpCount && kOps[stage.opcode].traits.cost > kOps[TB_OP_DIVIDE].traits.cost;
    steps += is_function || !in_arithmetic ? 1 : 0;
    in_arithmetic = !is_function;
  }
  return std::max(steps, 1);
}

}  // namespace

std::string list_stages(const Routine& routine, std::span<const std::string> operands) {
  const std::array<std::string, 3> titles{"once:\n", "for each row:\n",
                                          concat("for each block of ", routine.block, ":\n")};
  PlaceNames names(operands);
  std::string text;
  for (std::size_t rate = 0; rate < titles.size(); ++rate) {
    if (!routine.stages[rate].empty()) text += titles[rate];
    for (const Stage& stage : routine.stages[rate]) {
      if (stage.opcode >= kPause) continue;
      if (stage.is_branch) {
        text += concat("  ", name_of(stage.opcode), " ", stage.dtype, names.of(stage.a));
        text += concat(names.of(stage.b), stage.is_reversed ? " reversed" : "", ", then ",
                       name_of(*stage.second), " the registers",
                       stage.is_second_reversed ? " reversed\n" : "\n");
        continue;
      }
      text += concat("  ", name_of(stage.opcode), " ", stage.dtype, names.of(stage.a));
      if (stage.is_reversed) text += " reversed";
      if (stage.second) text += concat(", then ", name_of(*stage.second));
      if (const std::string second = names.of(stage.b); !second.empty())
        text += (stage.second ? "" : ",") + second;
      text += stage.is_second_reversed ? " reversed\n" : "\n";
    }
  }
  if (routine.is_one_kernel) text += "  as one loop over each row\n";
  return concat(text, "kernel steps: ", count_steps(routine.at(Rate::kEachElement)), "\n");
}

}  // namespace tblob::core
