/* The course of a noisy quantity, summarised over consecutive windows. Its users double the length of each window. */
#ifndef GG_OBSERVE_TREND_H
#define GG_OBSERVE_TREND_H

#include <stdint.h>

typedef struct gg_window {
    int64_t count;
    double mean, deviation, least, most;
} gg_window;

enum { GG_TREND_WINDOWS = 4 };

/* A zeroed trend is empty. */
typedef struct gg_trend {
    gg_window past[GG_TREND_WINDOWS]; /* the latest first; those that have not been yet have the count 0 */
    int64_t past_count;               /* of all values before the open window */

    /* The open window. Its sums are of differences from its first value, which keeps small variations exact. */
    int64_t count;
    double first, sum, sum_of_squares, least, most;
} gg_trend;

void gg_trend_add(gg_trend *trend, double value);

/* Makes the open window, which must not be empty, the latest of the past ones. */
void gg_trend_close(gg_trend *trend);

#endif
