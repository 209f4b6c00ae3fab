#include "observe/trend.h"

#include <math.h>
#include <string.h>

void gg_trend_add(gg_trend *trend, double value) {
    if (trend->count++ == 0)
        trend->first = trend->least = trend->most = value;
    trend->sum += value - trend->first;
    trend->sum_of_squares += (value - trend->first) * (value - trend->first);
    trend->least = value < trend->least ? value : trend->least;
    trend->most = value > trend->most ? value : trend->most;
}

void gg_trend_close(gg_trend *trend) {
    const double shift = trend->sum / (double)trend->count;
    const double variance = fmax(trend->sum_of_squares / (double)trend->count - shift * shift, 0);
    memmove(&trend->past[1], &trend->past[0], (GG_TREND_WINDOWS - 1) * sizeof(gg_window));
    trend->past[0] = (gg_window){trend->count, trend->first + shift, sqrt(variance), trend->least, trend->most};
    trend->past_count += trend->count;
    trend->count = 0;
    trend->sum = trend->sum_of_squares = 0;
}
