// Sends operators and calls either to be recorded, or to NumPy with real arrays.
#pragma once

#include "fuse/loan.hpp"

namespace tblob::python::fuse {

/// One of Python's operators, of which an operand is a stand-in.
nb::object operate(tb_op op, Objects operands, bool is_in_place);
/// One of tblob's own operations, with a stand-in among its inputs. No object if it is not
/// recorded.
nb::object record_own(tb_op op, Objects inputs);

/// Any function. New arrays that it returns get stand-ins of `recording`, or of its arguments'.
nb::object dispatch(nb::handle function, Arguments arguments,
                    std::shared_ptr<Recording> recording = {}, nb::handle instead = {});
/// The call's result from the function's handler. No object if there is none, or it declines.
nb::object call_handler(nb::handle function, Arguments arguments);
/// `__array_ufunc__`, without its `self`.
nb::object dispatch_ufunc(Arguments arguments);

/// The most elements that it takes to compute a stand-in, or one in a list. Else -1.
std::int64_t work_of(nb::handle object);

/// Has a function be recorded as an operation when it is given just its inputs.
void add_operation(nb::handle function, int operation, int inputs, bool takes_out);
/// Has `handler(function, ...)` try the calls in which an array has `least` elements. It returns
/// NotImplemented for those that it leaves to the function. The key may be a ufunc's method's name.
void add_handler(nb::handle function, nb::handle handler, std::int64_t least);

/// The type, with its slots. tblob/_fuse/_stand_in.py completes it.
nb::object make_stand_in_type();
/// The attributes that forward to a method, by name, of stand-ins for arrays and for Tensors.
void set_methods(nb::handle of_arrays, nb::handle of_tensors);

/// Calls a function with stand-ins for the arrays among its arguments.
nb::object run_fused(nb::handle function, nb::handle reporter, Arguments arguments);
/// That of the fused function that this thread is in, if any.
std::shared_ptr<Recording> current_recording();

/// What a rewritten function calls in place of `function`, and subscripts in place of `target`.
nb::object callee(nb::handle function);
nb::object target_of(nb::handle target);

}  // namespace tblob::python::fuse
