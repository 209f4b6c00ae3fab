/* Any bytes as a weather table. Their number chooses the settings. */
#include <math.h>

#include "fuzz.h"
#include "problems/hvac/weather.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    const gg_weather_format format = {size % 7 == 0 ? "temp" : NULL, size % 5 == 0 ? (int)(size % 4) : 0,
                                      (int)(size % 3)};
    gg_setup setup = fuzz_setup(arena, "problem");
    gg_weather weather = {0};
    const bool accepted = gg_weather_parse(&setup, "weather", (const char *)data, size, format, &weather);
    require_verdict(accepted, setup.binding->error);
    if (!accepted)
        return 0;
    g_assert(weather.count >= 2 && weather.readings[0].time_s == 0);
    for (int k = 1, cursor = 0; k < weather.count; k++) {
        const double before_s = weather.readings[k - 1].time_s, after_s = weather.readings[k].time_s;
        const double between_c = gg_weather_at(&weather, (before_s + after_s) / 2, &cursor);
        g_assert(isfinite(after_s) && after_s >= before_s && between_c > GG_COLDEST_C - 1 &&
                 between_c < GG_HOTTEST_C + 1);
    }
    return 0;
}
