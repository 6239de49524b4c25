// Reductions and scans, as functions and as methods of Tensor.
#include "tblob/reductions.hpp"

#include "binding.hpp"

namespace tblob::python {
namespace {

void add_axis(ReduceOptions& how, nb::handle axis) {
  if (nb::isinstance<nb::str>(axis)) return how.names.push_back(nb::cast<std::string>(axis));
  int position = 0;
  if (PyBool_Check(axis.ptr()) || !PyIndex_Check(axis.ptr()))
    nb::raise_type_error("an axis is an integer or a name, not %s", nb::inst_name(axis).c_str());
  const nb::object index = nb::steal(PyNumber_Index(axis.ptr()));
  if (!index) nb::raise_python_error();
  if (!nb::try_cast(index, position))
    detail::fail(TB_ERROR_INDEX, "axis ", nb::str(axis).c_str(), " is out of range");
  how.axes->push_back(position);
}

ReduceOptions along(nb::handle axis, nb::handle dtype = nb::none()) {
  ReduceOptions how;
  if (!dtype.is_none()) how.dtype = to_dtype(dtype);
  if (axis.is_none()) return how;
  how.axes.emplace();
  if (nb::isinstance<nb::str>(axis)) {
    how.names = nb::cast<std::string>(axis);
  } else if (nb::isinstance<nb::tuple>(axis) || nb::isinstance<nb::list>(axis)) {
    for (const nb::handle one : axis) add_axis(how, one);
  } else {
    add_axis(how, axis);
  }
  return how;
}

nb::object run_reduction(tb_reduction kind, const Tensor& x, const ReduceOptions& how,
                         nb::handle out, const Options& options) {
  Tensor output = out.is_none() ? Tensor() : require_output(out);
  {
    const Unlocked unlocked(x.count());
    if (output.get() == nullptr) {
      output = reduce_new(kind, x, how, options);
    } else {
      reduce(kind, output, x, how, options);
    }
  }
  return result_in(out, output);
}

struct Binder {
  nb::module_& module;
  nb::class_<Tensor>& type;

  /// `run` takes the input, the axis, `arguments`, and then out, saturate and threads.
  template <class Run, class... Arguments>
  void bind(const char* name, const char* doc, const char* keywords, const Run& run,
            Arguments... arguments) const {
    const auto signature = [&](const char* first) {
      return detail::concat(
          "def ", name, "(", first, ", /, axis: _Axis = None, *, ", keywords,
          ", out: _Operand | None = None, saturate: bool = False, threads: int = 0) -> Tensor");
    };
    module.def(name, run, nb::arg(), "axis"_a = nb::none(), nb::kw_only(), arguments...,
               "out"_a = nb::none(), "saturate"_a = false, "threads"_a = 0,
               nb::sig(signature("x: _Operand").c_str()), doc);
    type.def(name, run, "axis"_a = nb::none(), nb::kw_only(), arguments..., "out"_a = nb::none(),
             "saturate"_a = false, "threads"_a = 0, nb::sig(signature("self").c_str()), doc);
  }

  void plain(tb_reduction kind, const char* name, const char* doc) const {
    const auto run = [kind](const Operand& x, nb::handle axis, bool keepdims, nb::handle out,
                            bool saturate, int threads) {
      ReduceOptions how = along(axis);
      how.keepdims = keepdims;
      return run_reduction(kind, x.tensor, how, out, {saturate, threads});
    };
    bind(name, doc, "keepdims: bool = False", run, "keepdims"_a = false);
  }

  void with_dtype(tb_reduction kind, const char* name, const char* doc) const {
    const auto run = [kind](const Operand& x, nb::handle axis, nb::handle dtype, bool keepdims,
                            nb::handle out, bool saturate, int threads) {
      ReduceOptions how = along(axis, dtype);
      how.keepdims = keepdims;
      return run_reduction(kind, x.tensor, how, out, {saturate, threads});
    };
    bind(name, doc, "dtype: object = None, keepdims: bool = False", run, "dtype"_a = nb::none(),
         "keepdims"_a = false);
  }

  void spread(tb_reduction kind, const char* name, const char* doc) const {
    const auto run = [kind](const Operand& x, nb::handle axis, nb::handle dtype, double correction,
                            double ddof, bool keepdims, nb::handle out, bool saturate,
                            int threads) {
      if (correction != 0 && ddof != 0)
        throw nb::value_error("ddof is another name for correction: give only one");
      ReduceOptions how = along(axis, dtype);
      how.correction = correction + ddof;
      how.keepdims = keepdims;
      return run_reduction(kind, x.tensor, how, out, {saturate, threads});
    };
    bind(name, doc,
         "dtype: object = None, correction: float = 0, ddof: float = 0, keepdims: bool = False",
         run, "dtype"_a = nb::none(), "correction"_a = 0.0, "ddof"_a = 0.0, "keepdims"_a = false);
  }

  void scan(tb_reduction kind, const char* name, const char* doc) const {
    const auto run = [kind](const Operand& x, nb::handle axis, nb::handle dtype,
                            bool include_initial, nb::handle out, bool saturate, int threads) {
      ReduceOptions how = along(axis, dtype);
      how.include_initial = include_initial;
      return run_reduction(kind, x.tensor, how, out, {saturate, threads});
    };
    bind(name, doc, "dtype: object = None, include_initial: bool = False", run,
         "dtype"_a = nb::none(), "include_initial"_a = false);
  }
};

}  // namespace

void bind_reductions(nb::module_& module, nb::class_<Tensor>& type) {
  const Binder binder{module, type};
  binder.with_dtype(TB_REDUCE_SUM, "sum", "The sum. Integers and bool are added in 64 bits.");
  binder.with_dtype(TB_REDUCE_PROD, "prod",
                    "The product. Integers and bool are multiplied in 64 bits.");
  binder.with_dtype(TB_REDUCE_MEAN, "mean", "The mean, which is float64 for integers and bool.");
  binder.spread(TB_REDUCE_VAR, "var", "The variance. With correction=1, that of a sample.");
  binder.spread(TB_REDUCE_STD, "std",
                "The standard deviation. With correction=1, that of a sample.");
  binder.plain(TB_REDUCE_MIN, "min", "The least element, or NaN if there is one.");
  binder.plain(TB_REDUCE_MAX, "max", "The greatest element, or NaN if there is one.");
  binder.plain(TB_REDUCE_ARGMIN, "argmin",
               "The index of the first NaN, or else of the first least element.");
  binder.plain(TB_REDUCE_ARGMAX, "argmax",
               "The index of the first NaN, or else of the first greatest element.");
  binder.plain(TB_REDUCE_ANY, "any", "Whether any element is not 0.");
  binder.plain(TB_REDUCE_ALL, "all", "Whether no element is 0.");
  binder.plain(TB_REDUCE_COUNT_NONZERO, "count_nonzero", "How many elements are not 0.");
  binder.scan(TB_REDUCE_CUMULATIVE_SUM, "cumulative_sum", "The running sum along one axis.");
  binder.scan(TB_REDUCE_CUMULATIVE_PROD, "cumulative_prod", "The running product along one axis.");
}

}  // namespace tblob::python
