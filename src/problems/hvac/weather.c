/* Finding and reading the temperatures of a weather table, and putting its rows in order. */
#include "problems/hvac/weather.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/setup.h"

static bool is_gap(const char *cell) {
    return gg_cell_is_missing(cell) || g_ascii_strcasecmp(cell, "M") == 0 || strcmp(cell, "-999") == 0 ||
           strcmp(cell, "-9999") == 0 || strcmp(cell, "9999.9") == 0;
}

static bool holds_numbers(const gg_table *table, int column) {
    for (int row = 0; row < table->rows; row++)
        if (gg_cell_is_numeric(gg_table_cell(table, row, column)))
            return true;
    return false;
}

static bool names_air_temperature(const gg_table *table, int column) {
    const char *name = gg_table_name(table, column);
    return g_regex_match_simple(
        "^(?!.*(dew|wet|apparent|feel|soil|indoor)).*(temp|tmp|dry.?bulb|outdoor|celsius|fahrenheit)", name,
        G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* The one column of numbers that is named as the air's temperature or, if none is, the only column of numbers. */
static int find_temperatures(gg_setup *setup, const gg_table *table, const char *name, const bool *is_time) {
    gg_error *error = setup->binding->error;
    int found[2], count = 0;
    bool by_name = name != NULL;
    for (int column = 0; column < table->columns; column++)
        by_name |= !is_time[column] && names_air_temperature(table, column);
    for (int column = table->has_row_names; column < table->columns && count < 2; column++)
        if (name ? g_ascii_strcasecmp(gg_table_name(table, column), name) == 0
                 : !is_time[column] && holds_numbers(table, column) &&
                       (!by_name || names_air_temperature(table, column)))
            found[count++] = column;
    if (count == 1 && !by_name && table->header)
        gg_setup_note(setup, "the weather's temperatures are taken from its only column of numbers, \"%.80s\"",
                      table->header[found[0]]);
    if (count == 1)
        return found[0];
    if (count == 2)
        gg_table_fail(table, -1, -1, error, "the temperatures may be in column %d (%.80s) or %d (%.80s); %s",
                      found[0] + 1, gg_table_name(table, found[0]), found[1] + 1, gg_table_name(table, found[1]),
                      table->header && !name ? "name one in problem.weather_column"
                                             : "give them a header with different names");
    else if (name)
        gg_table_fail(table, -1, -1, error, "no column has the header \"%.80s\", which problem.weather_column names",
                      name);
    else
        gg_table_fail(table, 0, -1, error, "found times, but no column of temperatures beside them");
    return -1;
}

/* NOAA's hourly data write "+0031,1" for 3.1 degrees Celsius with the quality code 1. The codes 3 and 7 mark an error,
 * and 9999 a gap, which both give NaN. */
static bool read_noaa_cell(const char *cell, double *celsius) {
    if (strlen(cell) != 7 || !strchr("+-", *cell) || strspn(cell + 1, "0123456789") != 4 || cell[5] != ',')
        return false;
    const double tenths = g_ascii_strtod(cell, NULL);
    *celsius = tenths == 9999 || strchr("37", cell[6]) ? NAN : tenths / 10;
    return true;
}

static int unit_in_header(const gg_table *table, int column) {
    const char *header = gg_table_name(table, column);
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
        const bool from_noaa = read_noaa_cell(cell, &value);
        if (!from_noaa && !is_gap(cell) && !gg_table_number(table, row, column, &value, error))
            return false;
        if (!from_noaa)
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
                                 gg_table_row(table, last->row)->line);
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
                                 gg_table_row(table, readings[k - 1].row)->line);
        weather->longest_gap_s = fmax(weather->longest_gap_s, readings[k].time_s - readings[k - 1].time_s);
        weather->shortest_gap_s = fmin(weather->shortest_gap_s, readings[k].time_s - readings[k - 1].time_s);
        readings[k].time_s -= readings[0].time_s;
    }
    readings[0].time_s = 0;
    return true;
}

static bool read_table(gg_setup *setup, gg_table *table, gg_weather_format format, gg_reading *readings) {
    gg_error *error = setup->binding->error;
    gg_table_report_layout(table, setup, NULL);
    for (int row = 0; row < table->rows; row++)
        if (gg_table_row(table, row)->width > table->columns)
            return gg_table_fail(table, row, -1, error,
                                 "this row has %d values, but the table has %d columns; is a decimal comma unquoted?",
                                 gg_table_row(table, row)->width, table->columns);
    bool *is_time = GG_ARENA_NEW(table->arena, bool, table->columns);
    if (!gg_weather_times(table, format.dates, readings, is_time, error))
        return false;
    const int column = find_temperatures(setup, table, format.column, is_time);
    return column >= 0 && read_temperatures(table, column, format.unit, readings, error);
}

/* Replaces by spaces what matches `pattern` at the start of the text, so that lines keep their numbers. Returns whether
 * there was a match. */
static bool blank_preamble(char *text, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (g_regex_match(regex, text, 0, &match))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    for (int k = 0; k < end; k++)
        text[k] = text[k] == '\n' || text[k] == '\r' ? text[k] : ' ';
    return end > 0;
}

bool gg_weather_parse(gg_setup *setup, const char *path, const char *text, size_t length, gg_weather_format format,
                      gg_weather *weather) {
    gg_error *error = setup->binding->error;
    if (!gg_text_begin(path, &text, &length, error))
        return false;
    g_autofree char *data = g_strndup(text, length);
    const bool is_epw = blank_preamble(data, "^LOCATION[,;](?s:.*?)[\\r\\n]DATA PERIODS.*");
    /* Open-Meteo puts a table about the place above the table of readings. */
    blank_preamble(data, "^latitude\\Wlongitude\\W(?>.*[\\r\\n]+){2,4}?(?=time\\W)");
    g_autoptr(gg_arena) scratch = gg_arena_new();
    gg_table table;
    if (!gg_table_parse(scratch, path, data, length, gg_dialect_of(data, length), GG_HEADER_AUTO, &table, error))
        return false;
    if (is_epw) {
        gg_table_start_at(&table, 0);
        gg_setup_unused(setup, "weather_column");
        gg_setup_unused(setup, "weather_unit");
        gg_setup_unused(setup, "weather_dates");
    }
    *weather = (gg_weather){.readings = GG_NEW(setup, gg_reading, table.rows)};
    return (is_epw ? gg_weather_from_epw(&table, weather->readings, error)
                   : read_table(setup, &table, format, weather->readings)) &&
           put_in_order(&table, weather, error);
}

double gg_weather_at(const gg_weather *weather, double time_s, int *cursor) {
    while (*cursor + 2 < weather->count && weather->readings[*cursor + 1].time_s <= time_s)
        ++*cursor;
    const gg_reading *before = &weather->readings[*cursor], *after = before + 1;
    const double share = fmin(1, (time_s - before->time_s) / (after->time_s - before->time_s));
    return before->temperature_c + share * (after->temperature_c - before->temperature_c);
}
