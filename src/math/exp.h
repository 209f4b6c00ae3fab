/* Lets the compiler vectorise loops that call exp or log. glibc has vector forms of both, but declares them only under
 * -ffast-math. */
#ifndef GG_MATH_EXP_H
#define GG_MATH_EXP_H

#include <math.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
__attribute__((simd("notinbranch"))) double exp(double), log(double);
#endif

#endif
