/* A number is the unrounded sum of two doubles (Dekker, 1971). Each function shrinks its argument
 * and sums a series. The compiler must not fuse a product with a sum. */
#include "base/exact_math.h"

#include <math.h>
#include <stdbool.h>

typedef struct pair {
    double high, low;
} pair;

static const pair ONE = {1, 0};
static const pair HALF_PI = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const double REST_OF_HALF_PI = -0x1.f1976b7ed8fbcp-110;
static const pair LN_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const pair LN_10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
/* Below this, x is the nearest double to sin(x) and its like. */
static const double TINY = 0x1p-28;
static const double NEGLIGIBLE = 0x1p-104;

static pair of(double x) {
    return (pair){x, 0};
}

static pair scaled(pair a, int exponent) {
    return (pair){ldexp(a.high, exponent), ldexp(a.low, exponent)};
}

static pair negated(pair a) {
    return (pair){-a.high, -a.low};
}

static pair exact_sum(double a, double b) {
    const double sum = a + b, from_b = sum - a;
    return (pair){sum, (a - (sum - from_b)) + (b - from_b)};
}

static pair halves(double x) {
    const double wide = x * (0x1p27 + 1), high = wide - (wide - x);
    return (pair){high, x - high};
}

static pair exact_product(double a, double b) {
    const pair x = halves(a), y = halves(b);
    const double product = a * b;
    return (pair){product,
                  x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

static pair add(pair a, pair b) {
    const pair highs = exact_sum(a.high, b.high), lows = exact_sum(a.low, b.low);
    const pair most = exact_sum(highs.high, highs.low + lows.high);
    return exact_sum(most.high, most.low + lows.low);
}

static pair subtract(pair a, pair b) {
    return add(a, negated(b));
}

static pair multiply(pair a, pair b) {
    const pair most = exact_product(a.high, b.high);
    return exact_sum(most.high, most.low + (a.high * b.low + a.low * b.high));
}

static pair divide(pair a, pair b) {
    const double guess = a.high / b.high;
    return exact_sum(guess, subtract(a, multiply(b, of(guess))).high / b.high);
}

static pair square_root(pair a) {
    const double guess = sqrt(a.high);
    if (guess == 0)
        return a;
    return exact_sum(guess, subtract(a, exact_product(guess, guess)).high / (2 * guess));
}

/* term + term * x / (n + 1) + ..., where each further term takes `step` more factors of n!. */
static pair factorial_series(pair term, pair x, int n, int step) {
    pair sum = term;
    for (; fabs(term.high) > fabs(sum.high) * NEGLIGIBLE; n += step) {
        term = divide(multiply(term, x), of(step == 1 ? n + 1 : (n + 1) * (n + 2)));
        sum = add(sum, term);
    }
    return sum;
}

/* x + x * square / 3 + x * square^2 / 5 + ... */
static pair odd_series(pair x, pair square) {
    pair sum = x;
    for (int n = 3; fabs(x.high) > fabs(sum.high) * NEGLIGIBLE; n += 2) {
        x = multiply(x, square);
        sum = add(sum, divide(x, of(n)));
    }
    return sum;
}

/* e^x over 2^*exponent. */
static pair exponential(pair x, int *exponent) {
    if (fabs(x.high) > 800) /* where no double is left */
        x = of(copysign(800, x.high));
    *exponent = (int)floor(x.high / LN_2.high + 0.5);
    return factorial_series(ONE, subtract(x, multiply(LN_2, of(*exponent))), 0, 1);
}

static double rounded_exponential(pair x) {
    int exponent;
    const pair power = exponential(x, &exponent);
    return ldexp(power.high, exponent);
}

static pair logarithm(double x) {
    int exponent;
    double fraction = frexp(x, &exponent);
    if (fraction < 0.7)
        fraction *= 2, exponent--;
    const pair ratio = divide(of(fraction - 1), exact_sum(fraction, 1));
    return add(multiply(LN_2, of(exponent)), scaled(odd_series(ratio, multiply(ratio, ratio)), 1));
}

static double logarithm_in(pair ln_of_base, double x) {
    if (x > 0 && isfinite(x))
        return divide(logarithm(x), ln_of_base).high;
    return x == 0 ? -INFINITY : x < 0 ? NAN : x;
}

double lfx_exp(double x) {
    return isnan(x) ? x : rounded_exponential(of(x));
}

double lfx_exp2(double x) {
    return lfx_pow(2, x);
}

double lfx_log(double x) {
    return logarithm_in(ONE, x);
}

double lfx_log2(double x) {
    return logarithm_in(LN_2, x);
}

double lfx_log10(double x) {
    return logarithm_in(LN_10, x);
}

/* By squaring, which is quick, and exact where the result lies midway between two doubles. */
static double whole_power(double x, int y) {
    int exponent;
    pair power = ONE, square = of(frexp(x, &exponent));
    for (int rest = y < 0 ? -y : y; rest; rest /= 2, square = multiply(square, square))
        if (rest % 2)
            power = multiply(power, square);
    return ldexp((y < 0 ? divide(ONE, power) : power).high, exponent * y);
}

double lfx_pow(double x, double y) {
    if (y == 0 || x == 1 || (x == -1 && isinf(y)))
        return 1;
    if (isnan(x) || isnan(y) || (x < 0 && isfinite(x) && y != floor(y)))
        return NAN;
    const double size = fabs(x), sign = signbit(x) && fabs(fmod(y, 2)) == 1 ? -1 : 1;
    if (size == 0 || isinf(size) || fabs(y) > 0x1p70)
        return sign * (size == 1 ? 1 : (size > 1) == (y > 0) ? INFINITY : 0);
    if (y == floor(y) && fabs(y) <= 256)
        return sign * whole_power(size, (int)y);
    return sign * rounded_exponential(multiply(logarithm(size), of(y)));
}

/* sin(x + quarters * pi / 2) */
static pair sine(double x, int quarters) {
    if (fabs(x) > 0x1p50)
        x = fmod(x, 4 * HALF_PI.high);
    const double turns = floor(x / HALF_PI.high + 0.5);
    pair rest = subtract(of(x), exact_product(turns, HALF_PI.high));
    rest = subtract(subtract(rest, exact_product(turns, HALF_PI.low)), of(turns * REST_OF_HALF_PI));
    const int quadrant = ((int)fmod(turns, 4) + 4 + quarters) % 4, is_odd = quadrant % 2;
    const pair size =
        factorial_series(is_odd ? ONE : rest, negated(multiply(rest, rest)), !is_odd, 2);
    return quadrant < 2 ? size : negated(size);
}

double lfx_sin(double x) {
    return !isfinite(x) ? NAN : fabs(x) < TINY ? x : sine(x, 0).high;
}

double lfx_cos(double x) {
    return !isfinite(x) ? NAN : sine(x, 1).high;
}

double lfx_tan(double x) {
    return !isfinite(x) ? NAN : fabs(x) < TINY ? x : divide(sine(x, 0), sine(x, 1)).high;
}

/* The angle of a point with y >= 0. The larger coordinate is near 1. */
static pair angle(pair y, pair x) {
    if (signbit(x.high))
        return subtract(scaled(HALF_PI, 1), angle(y, negated(x)));
    if (y.high > x.high)
        return subtract(HALF_PI, angle(x, y));
    if (y.high == 0)
        return y;
    pair slope = divide(y, x);
    for (int halvings = 0; halvings < 2; halvings++)
        slope = divide(slope, add(ONE, square_root(add(ONE, multiply(slope, slope)))));
    return scaled(odd_series(slope, negated(multiply(slope, slope))), 2);
}

static pair other_side(double x) {
    return square_root(multiply(exact_sum(1, x), exact_sum(1, -x)));
}

double lfx_asin(double x) {
    if (fabs(x) < TINY)
        return x;
    return fabs(x) <= 1 ? copysign(angle(of(fabs(x)), other_side(x)).high, x) : NAN;
}

double lfx_acos(double x) {
    return fabs(x) <= 1 ? angle(other_side(x), of(x)).high : NAN;
}

double lfx_atan(double x) {
    return lfx_atan2(x, 1);
}

double lfx_atan2(double y, double x) {
    if (isnan(x) || isnan(y))
        return NAN;
    if (isinf(x) || isinf(y))
        x = copysign(isinf(x) != 0, x), y = copysign(isinf(y) != 0, y);
    if (x > 0 && fabs(y / x) < 0x1p-500)
        return y / x;
    int exponent;
    frexp(fmax(fabs(x), fabs(y)), &exponent);
    return copysign(angle(scaled(of(fabs(y)), -exponent), scaled(of(x), -exponent)).high, y);
}

/* (e^|x| + sign * e^-|x|) / 2^*exponent */
static pair hyperbolic(double x, int sign, int *exponent) {
    const pair power = exponential(of(fabs(x)), exponent);
    return add(power, scaled(divide(of(sign), power), -2 * *exponent));
}

double lfx_sinh(double x) {
    if (!(fabs(x) >= TINY))
        return x;
    int exponent;
    const pair twice = hyperbolic(x, -1, &exponent);
    return copysign(ldexp(twice.high, exponent - 1), x);
}

double lfx_cosh(double x) {
    if (isnan(x))
        return x;
    int exponent;
    const pair twice = hyperbolic(x, 1, &exponent);
    return ldexp(twice.high, exponent - 1);
}

double lfx_tanh(double x) {
    if (!(fabs(x) >= TINY))
        return x;
    int exponent;
    return copysign(divide(hyperbolic(x, -1, &exponent), hyperbolic(x, 1, &exponent)).high, x);
}
