/* EnergyPlus weather (.epw), whose columns are fixed. */
#include <math.h>

#include "problems/hvac/timestamp.h"
#include "problems/hvac/weather.h"

enum { YEAR, MONTH, DAY, HOUR, MINUTE, FLAGS, DRY_BULB };

static const double MISSING_C = 99.9;

/* A typical year joins months of different years, so the years are ignored: the rows follow one calendar, in the file's
 * order. February has 29 days only where the file has that day. */
bool gg_weather_from_epw(const gg_table *table, gg_reading *readings, gg_error *error) {
    double month_before = 0;
    int years = 0, leap_days = 0;
    bool in_leap_day = false;
    for (int row = 0; row < table->rows; row++) {
        double field[DRY_BULB + 1];
        for (int column = MONTH; column <= DRY_BULB; column++)
            if (column != FLAGS && !gg_table_number(table, row, column, &field[column], error))
                return false;
        const bool is_leap_day = field[MONTH] == 2 && field[DAY] == 29;
        leap_days += is_leap_day && !in_leap_day;
        in_leap_day = is_leap_day;
        years += field[MONTH] < month_before;
        month_before = field[MONTH];
        const double day_s =
            gg_date_seconds(2001, field[MONTH], field[DAY] - is_leap_day) + 86400 * (365.0 * years + leap_days);
        if (isnan(day_s) || field[HOUR] < 1 || field[HOUR] > 24 || field[MINUTE] < 0 || field[MINUTE] > 60)
            return gg_table_fail(table, row, -1, error,
                                 "expected a year, a month, a day, an hour from 1 to 24 and a minute from 0 to 60");
        /* Hour 1 ends at 01:00, and the minutes 0 and 60 both mean its end. */
        const double clock_s = 3600 * (field[HOUR] - 1) + 60 * (field[MINUTE] > 0 ? field[MINUTE] : 60);
        readings[row] = (gg_reading){day_s + clock_s, field[DRY_BULB] == MISSING_C ? NAN : field[DRY_BULB], row};
        if (readings[row].temperature_c < GG_COLDEST_C || readings[row].temperature_c > GG_HOTTEST_C)
            return gg_table_fail(table, row, DRY_BULB, error,
                                 "%.80s is no outdoor temperature in degrees Celsius; a missing one is 99.9",
                                 gg_table_cell(table, row, DRY_BULB));
    }
    return true;
}
