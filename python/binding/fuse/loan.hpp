// Code that tblob cannot record gets real arrays, and its new arrays get stand-ins.
#pragma once

#include "fuse/operands.hpp"

namespace tblob::python::fuse {

class Loan {
 public:
  enum class Use : std::uint8_t {
    kAnything,
    kReading,
    kLayout,  ///< The code looks at no element of the first array, which may stay pending.
  };

  /// New arrays get stand-ins of `recording`, or else of the first that anything is lent from.
  explicit Loan(Use use, std::shared_ptr<Recording> recording = {})
      : use_(use), recording_(std::move(recording)) {}
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan();

  /// The object with a real array for each stand-in, in lists, tuples and dicts too.
  nb::object lend(nb::handle object, int depth = 0);
  bool is_empty() const { return lent_.empty(); }

  /// Calls the code, which gives a new reference or null. `name()` is for the report.
  template <class Call, class Name>
  nb::object run(const Call& call, const Name& name) {
    if (begin()) note(name());
    return end(ParkAtExit::around(call));
  }
  /// What is lent is given up by the time the call ends, so the loan keeps it alive until then.
  PyObject* keep(nb::object object) {
    kept_.push_back(object.ptr());
    return object.release().ptr();
  }

 private:
  struct Lent {
    PyObject* stand_in;
    PyObject* real;
    std::byte* base;  ///< From which the offsets in its buffer count.
  };

  void add(nb::handle stand_in, nb::handle real, std::byte* base);
  nb::object lend_array(nb::handle stand_in);
  nb::object lend_items(nb::handle container, int depth);
  /// Whether a note is due.
  bool begin();
  void note(const std::string& name);
  nb::object end(PyObject* result);
  nb::object take_back(nb::object object, int depth);
  nb::object adopt(const nb::object& array);
  void restore(nb::handle container);

  Use use_;
  std::shared_ptr<Recording> recording_;
  // A small call takes no longer than three allocations would, so these own their references by
  // hand.
  SmallVector<Lent, 4> lent_;
  SmallVector<PyObject*, 8> kept_;
  std::vector<nb::object> changed_;  ///< The lists and dicts that hold lent arrays for now.
};

/// A call in the form that vectorcall has.
struct Arguments {
  PyObject* const* values;
  Py_ssize_t count;
  PyObject* keywords = nullptr;

  Objects positional() const { return {values, static_cast<std::size_t>(count)}; }
  Objects all() const {
    return {values,
            static_cast<std::size_t>(count + (keywords != nullptr ? Py_SIZE(keywords) : 0))};
  }
  Arguments after(Py_ssize_t skipped) const {
    return {values + skipped, count - skipped, keywords};
  }
};

/// Calls the function with real arrays. If there is nothing to lend, it calls `instead`, if given.
nb::object call_with_real(nb::handle function, Arguments arguments, Loan&& loan,
                          nb::handle instead = {});

}  // namespace tblob::python::fuse
