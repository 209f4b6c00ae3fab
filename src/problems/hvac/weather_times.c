/* Finding and reading the times of a weather table. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "problems/hvac/timestamp.h"
#include "problems/hvac/weather.h"

static const double DAY_S = 86400;

bool gg_header_says(const gg_table *table, int column, const char *words) {
    g_autofree char *header = g_ascii_strdown(gg_table_name(table, column), 200);
    g_auto(GStrv) found = g_strsplit(g_strcanon(header, G_CSET_a_2_z, ' '), " ", -1);
    g_auto(GStrv) wanted = g_strsplit(words, "|", -1);
    for (char **word = wanted; *word; word++)
        if (g_strv_contains((const char *const *)found, *word))
            return true;
    return false;
}

/* The columns that spell a time when they are joined: a date, and perhaps a clock, AM or PM, and a zone. */
typedef struct {
    int first, count;
} span;

static bool parse_span(const gg_table *table, int row, span columns, gg_timestamp *stamp) {
    char text[128] = "";
    for (int k = 0; k < columns.count; k++) {
        const char *cell = gg_table_cell(table, row, columns.first + k);
        if (!*cell || (k > 0 && g_strlcat(text, " ", sizeof text) >= sizeof text) ||
            g_strlcat(text, cell, sizeof text) >= sizeof text)
            return false;
    }
    return gg_timestamp_parse(text, stamp);
}

/* The first span that has a date and a clock; failing that, one of them. Of the rows tried, one may be mistyped. */
static span find_span(const gg_table *table) {
    enum { MOST_CELLS = 6 };
    span best = {0, 0};
    int best_parts = 0;
    for (int first = 0; first < table->columns; first++)
        for (int count = 1; count <= MOST_CELLS && first + count <= table->columns; count++)
            for (int row = 0; row < MIN(table->rows, 2); row++) {
                gg_timestamp stamp;
                double number;
                const bool offset_or_temperature =
                    count > 1 && gg_table_is_number(table, row, first + count - 1, &number);
                if (offset_or_temperature || !parse_span(table, row, (span){first, count}, &stamp))
                    continue;
                const int parts = 2 * stamp.has_date + stamp.has_clock;
                if (parts > best_parts || (parts == best_parts && first == best.first)) {
                    best = (span){first, count};
                    best_parts = parts;
                }
            }
    return best;
}

/* With both orders possible, every date must mean the same in both. */
static bool choose_order(const gg_table *table, int column, const gg_timestamp *stamps, int dates, gg_date_order *order,
                         gg_error *error) {
    int impossible[GG_DATE_ORDERS] = {-1, -1}, differing = -1;
    for (int row = table->rows - 1; row >= 0; row--) {
        for (int k = 0; k < GG_DATE_ORDERS; k++)
            impossible[k] = isnan(stamps[row].seconds[k]) ? row : impossible[k];
        /* Within a single day the order changes no interval. */
        const double *first = stamps[0].seconds, *own = stamps[row].seconds;
        if (fabs((own[0] - first[0]) - (own[1] - first[1])) > 1)
            differing = row;
    }
    if (dates == GG_DATES_AUTO && impossible[0] < 0 && impossible[1] < 0 && differing >= 0)
        return gg_table_fail(table, differing, column, error,
                             "\"%.80s\" is ambiguous: the day or the month may come first; set problem.weather_dates "
                             "to day-first or month-first",
                             gg_table_cell(table, differing, column));
    const bool month_first = dates == GG_DATES_AUTO
                                 ? impossible[0] >= 0 && (impossible[1] < 0 || impossible[1] > impossible[0])
                                 : dates == GG_DATES_MONTH_FIRST;
    *order = month_first ? GG_MONTH_FIRST : GG_DAY_FIRST;
    const int row = impossible[*order];
    return row < 0 || gg_table_fail(table, row, column, error, "\"%.80s\" is no date with the %s first, as %s",
                                    gg_table_cell(table, row, column), month_first ? "month" : "day",
                                    dates == GG_DATES_AUTO ? "earlier rows have it" : "problem.weather_dates says");
}

/* Times without a date are one day in any order, or else run forward through each midnight. */
static bool add_midnights(const gg_table *table, int column, gg_reading *readings, gg_error *error) {
    double midnights_s = 0;
    bool forward = true;
    for (int row = 1; row < table->rows; row++) {
        const double step_s = readings[row].time_s + midnights_s - readings[row - 1].time_s;
        midnights_s += step_s < -DAY_S / 2 ? DAY_S : 0;
        forward &= step_s >= 0 || step_s < -DAY_S / 2;
        readings[row].time_s += midnights_s;
        if (!forward && midnights_s > 0)
            return gg_table_fail(table, row, column, error,
                                 "the times are out of order, so their days cannot be told; give them dates");
    }
    return true;
}

static bool read_stamps(const gg_table *table, span columns, int dates, gg_reading *readings, gg_error *error) {
    g_autofree gg_timestamp *stamps = g_new0(gg_timestamp, (size_t)table->rows);
    int clocked = -1;
    for (int row = 0; row < table->rows; row++) {
        const char *cell = gg_table_cell(table, row, columns.first);
        if (!parse_span(table, row, columns, &stamps[row]))
            return gg_table_fail(table, row, columns.first, error,
                                 "found \"%.80s\"%s; expected a time such as 2024-07-14 13:00", cell,
                                 columns.count > 1 ? " and the cells after it" : "");
        if (stamps[row].has_date != stamps[0].has_date)
            return gg_table_fail(table, row, columns.first, error, "some times have a date and others do not");
        /* Spreadsheets leave the clock out at midnight. */
        clocked = clocked < 0 && stamps[row].has_clock ? row : clocked;
        if (clocked >= 0 && stamps[row].has_zone != stamps[clocked].has_zone)
            return gg_table_fail(table, row, columns.first, error,
                                 "some times have an offset from UTC and others do not; give it to all or to none");
    }
    gg_date_order order = GG_DAY_FIRST;
    if (!choose_order(table, columns.first, stamps, dates, &order, error))
        return false;
    for (int row = 0; row < table->rows; row++)
        readings[row].time_s = stamps[row].seconds[order];
    return stamps[0].has_date || add_midnights(table, columns.first, readings, error);
}

/* Adds `unit_s` times the column's numbers. */
static bool add_numbers(const gg_table *table, int column, double unit_s, double most_s, gg_reading *readings,
                        gg_error *error) {
    for (int row = 0; row < table->rows; row++) {
        double count;
        if (!gg_table_number(table, row, column, &count, error))
            return false;
        if (count < 0 || count * unit_s > most_s)
            return gg_table_fail(table, row, column, error, "the time %.80s is %s", gg_table_cell(table, row, column),
                                 count < 0 ? "negative; count from the start" : "too large for this column");
        readings[row].time_s += count * unit_s;
    }
    return true;
}

/* Adds whichever of the columns hour and minute there are, to times that are whole days. */
static bool add_clock_columns(const gg_table *table, gg_reading *readings, bool *is_time, gg_error *error) {
    const int columns[] = {gg_table_column(table, "hour|hr|hh"), gg_table_column(table, "minute")};
    for (int k = 0; k < 2; k++)
        if (columns[k] >= 0) {
            is_time[columns[k]] = true;
            if (!add_numbers(table, columns[k], k == 0 ? 3600 : 60, k == 0 ? DAY_S : 3600, readings, error))
                return false;
        }
    return true;
}

static bool read_calendar(const gg_table *table, const int columns[3], gg_reading *readings, gg_error *error) {
    for (int row = 0; row < table->rows; row++) {
        double date[3];
        for (int k = 0; k < 3; k++)
            if (!gg_table_number(table, row, columns[k], &date[k], error))
                return false;
        readings[row].time_s = gg_date_seconds(date[0], date[1], date[2]);
        if (isnan(readings[row].time_s))
            return gg_table_fail(table, row, -1, error,
                                 "year, month and day give no date; expected the likes of 2024, 7 and 14");
    }
    return true;
}

/* The unit that a header names, or else that of a Unix time; 0 if there is none. Unix times are those from 1973 to
 * 2030, since later ones look like 2013071413. */
static double unit_of(const gg_table *table, int column) {
    static const struct {
        const char *words;
        double unit_s;
    } units[] = {{"ms|millis|milliseconds", 1e-3},
                 {"s|sec|secs|second|seconds", 1},
                 {"min|mins|minute|minutes", 60},
                 {"h|hr|hrs|hour|hours", 3600},
                 {"d|day|days", 86400}};
    double first;
    if (!gg_table_is_number(table, 0, column, &first) || gg_header_says(table, column, "temp|temperature|c|f"))
        return 0;
    for (size_t k = 0; k < G_N_ELEMENTS(units); k++)
        if (gg_header_says(table, column, units[k].words) &&
            (column == 0 || gg_header_says(table, column, "time|t|elapsed|hour|hours|minute|minutes|seconds")))
            return units[k].unit_s;
    if (table->header && !gg_header_says(table, column, "time|timestamp|date|datetime|dt|ts|t|unix|unixtime|epoch|utc"))
        return 0;
    return first > 1e11 && first < 1.9e12 ? 1e-3 : first > 1e8 && first < 1.9e9;
}

bool gg_weather_times(const gg_table *table, int dates, gg_reading *readings, bool *is_time, gg_error *error) {
    const span stamped = find_span(table);
    gg_timestamp first = {0};
    if (stamped.count > 0)
        parse_span(table, 0, stamped, &first);
    const int calendar[] = {gg_table_column(table, "year"), gg_table_column(table, "month|mo"),
                            gg_table_column(table, "day|dy")};
    if (!first.has_date && calendar[0] >= 0 && calendar[1] >= 0 && calendar[2] >= 0) {
        is_time[calendar[0]] = is_time[calendar[1]] = is_time[calendar[2]] = true;
        return read_calendar(table, calendar, readings, error) && add_clock_columns(table, readings, is_time, error);
    }
    if (stamped.count > 0) {
        memset(is_time + stamped.first, true, (size_t)stamped.count);
        return read_stamps(table, stamped, dates, readings, error) &&
               (first.has_clock || add_clock_columns(table, readings, is_time, error));
    }
    for (int column = 0; column < table->columns; column++) {
        const double unit_s = unit_of(table, column);
        if (unit_s > 0) {
            is_time[column] = true;
            return add_numbers(table, column, unit_s, 1e12, readings, error) &&
                   (unit_s < DAY_S || add_clock_columns(table, readings, is_time, error));
        }
    }
    return gg_table_fail(table, 0, 0, error,
                         "found \"%.80s\", and no column of times; write them like 2024-07-14 13:00, or as numbers "
                         "under a header that gives their unit, such as time_h or time_s",
                         gg_table_cell(table, 0, 0));
}
