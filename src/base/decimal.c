/* Tables of numbers are most of what a run writes, and printf would take a tenth of a short run's time.
 *
 * Rounding to 17 digits errs by at most 5e-17 of the value, and anything below 5.5e-17 reads back as the same double.
 * Scaling in long double errs by less than 3e-19, which that margin covers. */
#include "base/decimal.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

_Static_assert(LDBL_MANT_DIG >= 64, "exact output needs an extended long double");

static const long double small_powers[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,
                                           1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L,
                                           1e16L, 1e17L, 1e18L, 1e19L, 1e20L, 1e21L, 1e22L};
static const long double large_powers[] = {1e0L,   1e23L,  1e46L,  1e69L,  1e92L,  1e115L, 1e138L, 1e161L,
                                           1e184L, 1e207L, 1e230L, 1e253L, 1e276L, 1e299L, 1e322L};
enum { EXACT_POWERS = 23 }; /* that a double holds */

/* round(value x 10^power) */
static int64_t scaled(double value, int power) {
    const long double factor = small_powers[abs(power) % EXACT_POWERS] * large_powers[abs(power) / EXACT_POWERS];
    return llrintl(power < 0 ? value / factor : value * factor);
}

static char *place_point(char *text, const char *digits, int count, int exponent) {
    if (exponent < -4 || exponent >= 15) {
        text = place_point(text, digits, count, 0);
        *text++ = 'e';
        *text++ = exponent < 0 ? '-' : '+';
        if ((exponent = abs(exponent)) >= 100)
            *text++ = (char)('0' + exponent / 100);
        *text++ = (char)('0' + exponent / 10 % 10);
        *text++ = (char)('0' + exponent % 10);
        return text;
    }
    for (int place = exponent < 0 ? 0 : exponent; place >= 0 || exponent - place < count; place--) {
        if (place == -1)
            *text++ = '.';
        *text++ = place <= exponent && exponent - place < count ? digits[exponent - place] : '0';
    }
    return text;
}

char *gg_decimal_write(char *text, double value, int digits) {
    if (value < 0)
        *text++ = '-';
    if ((value = fabs(value)) == 0)
        return place_point(text, "0", 1, 0);
    int exponent = (int)floor(ilogb(value) * 0.30102999566398120); /* right, or one too low */
    int64_t mantissa = scaled(value, digits - 1 - exponent);
    while (mantissa >= (int64_t)small_powers[digits])
        mantissa = scaled(value, digits - 1 - ++exponent);
    if (digits == GG_EXACT_DIGITS && exponent <= 14 && 14 - exponent < EXACT_POWERS) {
        const int64_t shorter = (mantissa + 50) / 100; /* both operands are exact, so the division is as strtod's */
        if (shorter < 1000000000000000 && (double)shorter / (double)small_powers[14 - exponent] == value)
            mantissa = 100 * shorter;
    }
    for (; digits > 1 && mantissa % 10 == 0; digits--)
        mantissa /= 10;
    char figures[GG_EXACT_DIGITS] = {0};
    for (int i = digits - 1; i >= 0; i--, mantissa /= 10)
        figures[i] = (char)('0' + mantissa % 10);
    return place_point(text, figures, digits, exponent);
}
