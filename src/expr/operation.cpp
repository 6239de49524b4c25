#include "expr/operation.hpp"

namespace tblob::core {

const char* Operation::name() const {
  switch (kind) {
    case Kind::kInput: return nullptr;
    case Kind::kNumber: return "constant";
    case Kind::kCast: return "cast";
    case Kind::kBitCast: return "bitcast";
    case Kind::kMovement: return std::get<Movement>(*details).name();
    case Kind::kReduction: return std::get<Reduction>(*details).info().name.data();
    case Kind::kFunction: return std::get<Function>(*details).info->name.data();
    case Kind::kTake: return "take";
    case Kind::kPut: return "put";
    case Kind::kPack: return "pack";
    case Kind::kUnpack: return "unpack";
    default: return op_info(which).name.data();
  }
}

bool Operation::is_view() const {
  return kind == Kind::kMovement && std::get<Movement>(*details).kind <= Movement::Kind::kWindows;
}

Term Operation::build(Builder& builder, std::span<const Term> arguments, bool saturates) const {
  switch (kind) {
    case Kind::kNumber: return builder.number(std::get<Number>(*details));
    case Kind::kCast: return builder.cast(arguments[0], static_cast<DType>(which), saturates);
    case Kind::kBitCast: return builder.bit_cast(arguments[0], static_cast<DType>(which));
    case Kind::kBound: return builder.bound(which, arguments[0], arguments[1]);
    case Kind::kMovement: return builder.move(std::get<Movement>(*details), arguments);
    case Kind::kReduction:
      return builder.reduce(std::get<Reduction>(*details), arguments[0], arguments.subspan(1));
    case Kind::kFunction: {
      const auto& how = std::get<Function>(*details);
      return how.info->build(how, {builder, how, arguments}).term();
    }
    case Kind::kTake:
      return builder.take(std::get<Indexing>(*details), arguments[0], arguments.subspan(1));
    case Kind::kPut:
      return builder.put(std::get<Indexing>(*details), arguments[0], arguments.subspan(2),
                         arguments[1]);
    case Kind::kPack: return builder.pack(arguments[0], static_cast<FourBits>(which), saturates);
    case Kind::kUnpack: return builder.unpack(arguments[0], static_cast<FourBits>(which));
    default: return builder.apply(which, arguments);
  }
}

}  // namespace tblob::core
