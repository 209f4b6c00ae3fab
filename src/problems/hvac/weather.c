/* Finding and reading the temperatures of a weather table, and putting its rows in order. */
#include "problems/hvac/weather.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

static bool is_gap(const char *cell) {
    static const char *const marks[] = {"",  "na", "n/a", "#n/a", "null",  "m",
                                        "-", "--", "?",   "-999", "-9999", "9999.9"};
    for (size_t k = 0; k < G_N_ELEMENTS(marks); k++)
        if (g_ascii_strcasecmp(cell, marks[k]) == 0)
            return true;
    return false;
}

static bool holds_numbers(const gg_table *table, int column) {
    for (int row = 0; row < table->rows; row++) {
        const char *cell = gg_table_cell(table, row, column);
        if (g_ascii_isdigit(cell[strspn(cell, "+-.,")]))
            return true;
    }
    return false;
}

/* A header that names the air's temperature counts for more than numbers below it. Row numbers have no header. */
static int likelihood(const gg_table *table, int column) {
    if (table->has_header && !*gg_table_cell(table, -1, column))
        return 0;
    g_autofree char *header = g_ascii_strdown(table->has_header ? gg_table_cell(table, -1, column) : "", -1);
    const bool named = strstr(header, "temp") || gg_header_says(table, column, "tmpf|tmpc|outdoor|celsius|fahrenheit");
    const bool other = strstr(header, "dew") || strstr(header, "wet") || strstr(header, "apparent") ||
                       strstr(header, "feel") || strstr(header, "soil") || strstr(header, "indoor");
    return 2 * (named && !other) + holds_numbers(table, column);
}

static int find_temperatures(const gg_table *table, const char *name, const bool *is_time, gg_error *error) {
    if (name) {
        for (int column = 0; table->has_header && column < table->columns; column++)
            if (g_ascii_strcasecmp(gg_table_cell(table, -1, column), name) == 0)
                return column;
        gg_fail_in(error, table->path, table->row[-table->has_header].line, 0,
                   "no column has the header \"%.80s\", which problem.weather_column names", name);
        return -1;
    }
    int best = -1, best_likelihood = 0, rival = -1;
    for (int column = 0; column < table->columns; column++) {
        const int own = is_time[column] ? 0 : likelihood(table, column);
        rival = own > best_likelihood ? -1 : own == best_likelihood && rival < 0 ? column : rival;
        best = own > best_likelihood ? column : best;
        best_likelihood = MAX(own, best_likelihood);
    }
    if (best < 0)
        gg_table_fail(table, 0, -1, error, "found times, but no column of temperatures beside them");
    else if (rival >= 0)
        gg_table_fail(table, -table->has_header, -1, error,
                      "the temperatures may be in column %d (%.80s) or %d (%.80s); %s", best + 1,
                      gg_table_cell(table, -table->has_header, best), rival + 1,
                      gg_table_cell(table, -table->has_header, rival),
                      table->has_header ? "name one in problem.weather_column" : "add a header that names them");
    return rival < 0 ? best : -1;
}

static int unit_in_header(const gg_table *table, int column) {
    const char *header = table->has_header ? gg_table_cell(table, -1, column) : "";
    if (gg_header_says(table, column, "f|degf|fahrenheit|tempf|temperaturef|tmpf") || strstr(header, "\u2109"))
        return GG_UNIT_FAHRENHEIT;
    if (gg_header_says(table, column, "k|kelvin|tempk|temperaturek"))
        return GG_UNIT_KELVIN;
    return gg_header_says(table, column, "c|degc|celsius|tempc|temperaturec|tmpc") ? GG_UNIT_CELSIUS : GG_UNIT_AUTO;
}

/* Leaves NaN for a gap. */
static bool read_temperatures(const gg_table *table, int column, int unit, gg_reading *readings, gg_error *error) {
    const int stated = unit_in_header(table, column);
    if (unit != GG_UNIT_AUTO && stated != GG_UNIT_AUTO && unit != stated)
        return gg_table_fail(table, -1, column, error, "the header names another unit than problem.weather_unit does");
    unit = unit == GG_UNIT_AUTO ? stated : unit;
    for (int row = 0; row < table->rows; row++) {
        const char *cell = gg_table_cell(table, row, column);
        double value = NAN;
        if (!is_gap(cell) && !gg_table_number(table, row, column, &value, error))
            return false;
        value = unit == GG_UNIT_FAHRENHEIT ? (value - 32) / 1.8 : unit == GG_UNIT_KELVIN ? value - 273.15 : value;
        if (value < GG_COLDEST_C || value > GG_HOTTEST_C)
            return gg_table_fail(table, row, column, error, "%.80s is no outdoor temperature%s; %s", cell,
                                 unit == GG_UNIT_AUTO ? " in degrees Celsius" : "",
                                 unit == GG_UNIT_AUTO ? "set problem.weather_unit, or leave a missing reading empty"
                                                      : "leave a missing reading empty");
        readings[row].temperature_c = value;
        readings[row].row = row;
    }
    return true;
}

static int by_time(const void *one, const void *other) {
    const gg_reading *a = one, *b = other;
    return a->time_s != b->time_s ? (a->time_s > b->time_s) - (a->time_s < b->time_s) : a->row - b->row;
}

/* Sorts the readings, and drops gaps and repeated rows. */
static bool put_in_order(const gg_table *table, gg_weather *weather, gg_error *error) {
    gg_reading *readings = weather->readings;
    qsort(readings, (size_t)table->rows, sizeof *readings, by_time);
    for (int k = 0; k < table->rows; k++) {
        const gg_reading reading = readings[k], *last = weather->count > 0 ? &readings[weather->count - 1] : NULL;
        if (isnan(reading.temperature_c))
            weather->missing++;
        else if (!last || reading.time_s > last->time_s)
            readings[weather->count++] = reading;
        else if (reading.temperature_c != last->temperature_c)
            return gg_table_fail(table, reading.row, -1, error,
                                 "line %d has the same time and another temperature; keep one station's rows, and "
                                 "where the clocks go back give times in UTC or with their offset",
                                 table->row[last->row].line);
    }
    if (weather->count < 2)
        return gg_fail_in(error, table->path, 0, 0,
                          "has temperatures for fewer than two times; for a fixed one, give problem.weather a number");
    weather->shortest_gap_s = INFINITY;
    weather->span_s = readings[weather->count - 1].time_s - readings[0].time_s;
    for (int k = weather->count - 1; k > 0; k--) {
        if (readings[k].time_s - readings[k - 1].time_s > 360 * 86400.0)
            return gg_table_fail(table, readings[k].row, -1, error,
                                 "this time is a year or more after the one before it, on line %d; check the years, "
                                 "and write them with four digits",
                                 table->row[readings[k - 1].row].line);
        weather->longest_gap_s = fmax(weather->longest_gap_s, readings[k].time_s - readings[k - 1].time_s);
        weather->shortest_gap_s = fmin(weather->shortest_gap_s, readings[k].time_s - readings[k - 1].time_s);
        readings[k].time_s -= readings[0].time_s;
    }
    readings[0].time_s = 0;
    return true;
}

bool gg_weather_from_table(gg_arena *arena, const gg_table *table, gg_weather_format format, gg_weather *weather,
                           gg_error *error) {
    for (int row = 0; row < table->rows; row++)
        if (table->row[row].width > table->columns)
            return gg_table_fail(table, row, -1, error,
                                 "this row has %d values, but the table has %d columns; is a decimal comma unquoted?",
                                 table->row[row].width, table->columns);
    *weather = (gg_weather){.readings = GG_ARENA_NEW(arena, gg_reading, table->rows)};
    bool *is_time = GG_ARENA_NEW(arena, bool, table->columns);
    if (!gg_weather_times(table, format.dates, weather->readings, is_time, error))
        return false;
    const int column = find_temperatures(table, format.column, is_time, error);
    return column >= 0 && read_temperatures(table, column, format.unit, weather->readings, error) &&
           put_in_order(table, weather, error);
}

bool gg_weather_read(gg_arena *arena, const char *path, gg_weather_format format, gg_weather *weather,
                     gg_error *error) {
    g_autoptr(gg_arena) scratch = gg_arena_new();
    gg_table table;
    return gg_table_read(scratch, path, &table, error) && gg_weather_from_table(arena, &table, format, weather, error);
}

double gg_weather_at(const gg_weather *weather, double time_s, int *cursor) {
    while (*cursor + 2 < weather->count && weather->readings[*cursor + 1].time_s <= time_s)
        ++*cursor;
    const gg_reading *before = &weather->readings[*cursor], *after = before + 1;
    const double share = fmin(1, (time_s - before->time_s) / (after->time_s - before->time_s));
    return before->temperature_c + share * (after->temperature_c - before->temperature_c);
}
