"""The elementwise functions that take only operands. Every public name here is exported."""

from tblob._operations import binary as _binary
from tblob._operations import select as _select
from tblob._operations import unary as _unary

# Arithmetic
add = _binary("add", "The sum `x1 + x2`. Integers wrap.")
subtract = _binary("subtract", "The difference `x1 - x2`. Integers wrap.")
multiply = _binary("multiply", "The product `x1 * x2`. Integers wrap.")
divide = _binary("divide", "The quotient `x1 / x2`, which is float64 for integers.")
floor_divide = _binary("floor_divide", "The quotient rounded down. An integer `// 0` is 0.")
remainder = _binary("remainder", "The remainder `x1 % x2`, with the sign of `x2`.")
pow = _binary("pow", "`x1` to the power of `x2`.")
negative = _unary("negative", "`-x`.")
positive = _unary("positive", "`+x`, which is a copy.")
abs = _unary("abs", "The magnitude, which is real for a complex number.")
sign = _unary("sign", "-1, 0 or 1; for a complex number, `x / abs(x)`.")
square = _unary("square", "`x * x`.")
reciprocal = _unary("reciprocal", "`1 / x`, in the dtype of `x`.")
sqrt = _unary("sqrt", "The square root.")
rsqrt = _unary("rsqrt", "`1 / sqrt(x)`.")

# Choosing
minimum = _binary("minimum", "The lesser of each pair, or NaN if either is.")
maximum = _binary("maximum", "The greater of each pair, or NaN if either is.")
fmin = _binary("fmin", "The lesser of each pair, or the one that is not NaN.")
fmax = _binary("fmax", "The greater of each pair, or the one that is not NaN.")
where = _select("where", "`x1` where the condition holds, and `x2` elsewhere.")

# Rounding
ceil = _unary("ceil", "Rounds up to a whole number.")
floor = _unary("floor", "Rounds down to a whole number.")
trunc = _unary("trunc", "Rounds toward zero.")
rint = _unary("rint", "Rounds to the nearest whole number, and ties to the even one.")
copysign = _binary("copysign", "The magnitude of `x1` with the sign of `x2`.")
nextafter = _binary("nextafter", "The float next to `x1` on the way to `x2`.")

# Complex numbers
real = _unary("real", "The real part. Without `out`, it is a read-only view.")
imag = _unary(
    "imag", "The imaginary part. Without `out`, that of complex numbers is a read-only view."
)
conj = _unary("conj", "The complex conjugate.")

# Comparing
equal = _binary("equal", "Whether `x1 == x2`.")
not_equal = _binary("not_equal", "Whether `x1 != x2`.")
less = _binary("less", "Whether `x1 < x2`.")
less_equal = _binary("less_equal", "Whether `x1 <= x2`.")
greater = _binary("greater", "Whether `x1 > x2`.")
greater_equal = _binary("greater_equal", "Whether `x1 >= x2`.")
isfinite = _unary("isfinite", "Whether an element is neither infinite nor NaN.")
isinf = _unary("isinf", "Whether an element is infinite.")
isnan = _unary("isnan", "Whether an element is NaN.")
signbit = _unary("signbit", "Whether the sign bit is set, as it is in -0.0.")

# Logic and bits
logical_and = _binary("logical_and", "Whether both are true.")
logical_or = _binary("logical_or", "Whether either is true.")
logical_xor = _binary("logical_xor", "Whether exactly one is true.")
logical_not = _unary("logical_not", "Whether an element is false, or 0.")
bitwise_and = _binary("bitwise_and", "The bits that both have.")
bitwise_or = _binary("bitwise_or", "The bits that either has.")
bitwise_xor = _binary("bitwise_xor", "The bits that exactly one has.")
bitwise_invert = _unary("bitwise_invert", "`~x`, which flips every bit.")
bitwise_left_shift = _binary("bitwise_left_shift", "`x1 << x2`, which is 0 past the width.")
bitwise_right_shift = _binary("bitwise_right_shift", "`x1 >> x2`, which keeps the sign.")

# Exponentials
exp = _unary("exp", "e to the power of `x`.")
expm1 = _unary("expm1", "`exp(x) - 1`, accurate near 0.")
log = _unary("log", "The natural logarithm.")
log1p = _unary("log1p", "`log(1 + x)`, accurate near 0.")
log2 = _unary("log2", "The logarithm to base 2.")
log10 = _unary("log10", "The logarithm to base 10.")
logaddexp = _binary("logaddexp", "`log(exp(x1) + exp(x2))`, without overflow.")
erf = _unary("erf", "The error function.")

# Angles
sin = _unary("sin", "The sine of an angle in radians.")
cos = _unary("cos", "The cosine of an angle in radians.")
tan = _unary("tan", "The tangent of an angle in radians.")
asin = _unary("asin", "The inverse sine, in radians.")
acos = _unary("acos", "The inverse cosine, in radians.")
atan = _unary("atan", "The inverse tangent, in radians.")
atan2 = _binary("atan2", "The angle of the point whose y is `x1` and whose x is `x2`.")
hypot = _binary("hypot", "`sqrt(x1**2 + x2**2)`, without overflow.")
sinh = _unary("sinh", "The hyperbolic sine.")
cosh = _unary("cosh", "The hyperbolic cosine.")
tanh = _unary("tanh", "The hyperbolic tangent.")
asinh = _unary("asinh", "The inverse hyperbolic sine.")
acosh = _unary("acosh", "The inverse hyperbolic cosine.")
atanh = _unary("atanh", "The inverse hyperbolic tangent.")

# Activations
relu = _unary("relu", "`maximum(x, 0)`.")
sigmoid = _unary("sigmoid", "`1 / (1 + exp(-x))`.")
hard_sigmoid = _unary("hard_sigmoid", "`clip(x / 6 + 1 / 2, 0, 1)`.")
softsign = _unary("softsign", "`x / (1 + abs(x))`.")
silu = _unary("silu", "`x * sigmoid(x)`.")
gelu = _unary("gelu", "`x` times the normal distribution function of `x`.")
gelu_tanh = _unary("gelu_tanh", "The approximation of `gelu` by tanh.")

# NumPy's spellings
absolute = abs
arccos = acos
arccosh = acosh
arcsin = asin
arcsinh = asinh
arctan = atan
arctan2 = atan2
arctanh = atanh
conjugate = conj
invert = bitwise_invert
left_shift = bitwise_left_shift
mod = remainder
power = pow
right_shift = bitwise_right_shift
true_divide = divide
