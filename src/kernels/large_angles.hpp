// Sine, cosine and tangent of angles from 4096 on, which the vector kernels cannot reduce exactly.
// Some C libraries, such as MinGW's, cannot either.
#pragma once

namespace tblob::core {

double sin_of_large(double x);
double cos_of_large(double x);
double tan_of_large(double x);

}  // namespace tblob::core
