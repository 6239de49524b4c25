#include "call/pieces.hpp"

#include "call/assembler.hpp"
#include "pipeline/execution.hpp"
#include "plan/lines.hpp"

namespace tblob::core {
namespace {

/// In bytes. A slab, its inputs and those of the next share the second-level cache.
constexpr std::int64_t kMostSlabOfPieces = 128 * kKiB;

/// The extents of a slab that holds a part of every piece, if one fits the cache and pays.
std::optional<Shape> slab_for(const Tensor& output, std::span<const Piece> pieces) {
  const CacheSizes& caches = machine().caches;
  const Shape& extents = output.shape();
  const std::int64_t size = itemsize(output.dtype());
  if (!machine().optimize || !output.is_contiguous() || pieces.size() > kMaxInputs ||
      output.count() <= cached_bytes(caches, 1, false) / size)
    return std::nullopt;
  int whole_axes = output.ndim();
  std::int64_t covered = 0;
  bool has_short_runs = false;
  for (const Piece& piece : pieces) {
    if (piece.part.count() == 0) return std::nullopt;
    const Shape& shape = piece.part.shape;
    const auto first_cut = std::mismatch(shape.begin(), shape.end(), extents.begin()).first;
    whole_axes = std::min(whole_axes, static_cast<int>(first_cut - shape.begin()));
    int axis = output.ndim() - 1;
    while (axis > 0 && shape[axis] == extents[axis]) --axis;
    covered += piece.part.count();
    has_short_runs |= detail::product(shape, axis, output.ndim()) * size < kStreamedRun;
  }
  const std::int64_t room = std::min(caches.per_core / 4, kMostSlabOfPieces) / size;
  if (covered != output.count() || !has_short_runs || whole_axes == 0 ||
      detail::product(extents, whole_axes, output.ndim()) > 2 * room)
    return std::nullopt;
  Shape slab = extents;
  for (int axis = 0; axis < whole_axes; ++axis)
    slab[axis] = std::clamp<std::int64_t>(room / detail::product(extents, axis + 1, output.ndim()),
                                          1, extents[axis]);
  return slab;
}

/// The call's inputs are those of the pieces. The temporary lies as its slab of the output does.
class PiecePreparer {
 public:
  PiecePreparer(const Tensor& output, std::span<const Piece> pieces, const Shape& slab,
                const Options& options, PreparedCall& call)
      : output_(output),
        pieces_(pieces),
        options_(options),
        slabs_(output.shape(), slab, output.layout().memory_order()),
        arena_(call.arena),
        assembler_(call, machine()),
        temporary_(assembler_.add_local(element_count(slab) * itemsize(output.dtype()))) {}

  void run() {
    SmallVector<Binding, 8> prefetched;
    for (std::size_t i = 0; i < pieces_.size(); ++i) prefetched.push_back(bind_input(i));
    SmallVector<SlabShape, 2> shapes;
    for (const Shape& box : slabs_.boxes) shapes.push_back(make_shape(box));
    assembler_.add_phase({.shapes = arena_.copy<SlabShape>(shapes),
                          .prefetched = arena_.copy<Binding>(prefetched),
                          .axes = arena_.copy<SlabAxis>(slabs_.cuts),
                          .division = Division::of(slabs_.count, assembler_.team(), slabs_.count)});
    assembler_.finish();
  }

 private:
  Layout source_of(const Piece& piece) const {
    return broadcast_to(piece.input.layout(), piece.part.shape);
  }

  Shape part_in(const Piece& piece, const Shape& box) const {
    Shape shape = piece.part.shape;
    for (const int axis : slabs_.axes) shape[axis] = box[axis];
    return shape;
  }

  Binding bind_tensor(int number, const Layout& layout, DType dtype) {
    Strides steps;
    for (const int axis : slabs_.axes)
      steps.push_back(layout.strides[axis] * itemsize(dtype) * slabs_.boxes[0][axis]);
    return {Binding::Home::kTensor, number, {}, arena_.copy<std::int64_t>(steps)};
  }

  Binding bind_temporary(std::int64_t offset) const {
    const Region& whole = temporary_.region;
    return {
        Binding::Home::kLocal, temporary_.number, {whole.offset + offset, whole.bytes - offset}};
  }

  Binding bind_input(std::size_t i) {
    const Piece& piece = pieces_[i];
    return piece.is_within
               ? bind_temporary(piece.input.data() - output_.data())
               : bind_tensor(1 + static_cast<int>(i), source_of(piece), piece.input.dtype());
  }

  Step make_copy(const Shape& box, Layout to, Layout from, const Tensor& input,
                 const std::array<Binding, 2>& operands, const Target& target) {
    Program program = Application(kCopy, std::array{&input}, options_).finish(std::array{&output_});
    if (!program.is_copy()) optimize(program, machine());
    Domain domain{box, 1};
    to.shape = from.shape = box;
    domain.add(to, output_.dtype());
    domain.add(from, input.dtype());
    return {.pass = &assembler_.make_pass(program, domain, target, false),
            .operands = arena_.copy<Binding>(operands)};
  }

  SlabShape make_shape(const Shape& box) {
    const std::int64_t size = itemsize(output_.dtype());
    std::vector<Step> steps;
    LineLister lister(arena_);
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      const Piece& piece = pieces_[i];
      const Layout source = source_of(piece);
      // Such a piece, as a constant border is, stays in the temporary from slab to slab.
      const bool is_same = std::all_of(slabs_.axes.begin(), slabs_.axes.end(),
                                       [&](int axis) { return source.strides[axis] == 0; });
      const Shape part = part_in(piece, is_same ? slabs_.boxes[0] : box);
      steps.push_back(make_copy(part, piece.part, source, piece.input,
                                {bind_temporary(piece.part.offset * size), bind_input(i)},
                                {.caches = machine().caches, .may_stream = false}));
      steps.back().is_same_on_every_slab = is_same;
      if (!is_same && !piece.is_within)
        lister.add(static_cast<int>(i), itemsize(piece.input.dtype()), part,
                   piece.input.view(source).blob().byte_strides());
    }
    const Layout& whole = output_.layout();
    steps.push_back(make_copy(box, whole, whole, output_,
                              {bind_tensor(0, whole, output_.dtype()), bind_temporary(0)},
                              {machine().caches, 1, output_.address(), slabs_.count}));
    const Lines lines = lister.lines();
    steps.back().lines = lines.count();
    return {arena_.copy<Step>(steps), lines};
  }

  const Tensor& output_;
  std::span<const Piece> pieces_;
  const Options& options_;
  Slabs slabs_;
  Arena& arena_;
  Assembler assembler_;
  Binding temporary_;
};

}  // namespace

bool copy_in_slabs(const Tensor& output, std::span<const Piece> pieces, const Options& options) {
  const std::optional<Shape> slab = slab_for(output, pieces);
  if (!slab) return false;
  const auto call = std::make_unique<PreparedCall>();
  PiecePreparer(output, pieces, *slab, options, *call).run();
  TensorList inputs;
  for (const Piece& piece : pieces) inputs.push_back(&piece.input);
  execute(*call, std::array{&output}, inputs, {});
  return true;
}

}  // namespace tblob::core
