// Writes each count as puts that add into zeros. Many elements are dealt to several tables, so that
// threads can share the work. With positions of 1,000,003 elements:
//
//                                   t = put add, positions[:1000000] as (16, 62500), into (16, 200)
//   y = count positions, 200   ->   u = put add, positions[1000000:], into (200)
//                                   y = add (reduce add t, axis 0) u
//
// The number of tables follows from the shapes alone, and with it the order of the additions.
#pragma once

#include "program/shapes.hpp"

namespace tblob::core {

Program expand_counts(const Program& program, Layouts inputs);

}  // namespace tblob::core
