/* exact_math.h: libm's functions, with the same bits on every system.
 *
 * Each libm rounds in its own way, and effects put such numbers into bundles. These use only the
 * operations that IEEE 754 defines, with about 100 bits, so the result is the nearest double. Only
 * angles beyond 2^50 and subnormal results are less exact, though still the same everywhere.
 * premake5.lua has the linker send all calls of libm's here: Lua's, glslang's and our own. */
#pragma once

double lfx_exp(double x);
double lfx_exp2(double x);
double lfx_log(double x);
double lfx_log2(double x);
double lfx_log10(double x);
double lfx_pow(double x, double y);
double lfx_sin(double x);
double lfx_cos(double x);
double lfx_tan(double x);
double lfx_asin(double x);
double lfx_acos(double x);
double lfx_atan(double x);
double lfx_atan2(double y, double x);
double lfx_sinh(double x);
double lfx_cosh(double x);
double lfx_tanh(double x);
