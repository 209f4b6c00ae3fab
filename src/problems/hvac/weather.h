/* Outdoor temperatures over time, from a user's table. */
#ifndef GG_PROBLEMS_WEATHER_H
#define GG_PROBLEMS_WEATHER_H

#include "base/table.h"

/* Degrees Celsius that are beyond any weather, so that a figure outside them is in another unit or marks a gap. */
#define GG_COLDEST_C (-95)
#define GG_HOTTEST_C 60

enum { GG_UNIT_AUTO, GG_UNIT_CELSIUS, GG_UNIT_FAHRENHEIT, GG_UNIT_KELVIN };
enum { GG_DATES_AUTO, GG_DATES_DAY_FIRST, GG_DATES_MONTH_FIRST };

/* What a user may say where the file does not. */
typedef struct gg_weather_format {
    const char *column; /* the temperatures' header, or NULL */
    int unit, dates;
} gg_weather_format;

typedef struct gg_reading {
    double time_s, temperature_c;
    int row; /* of the table */
} gg_reading;

typedef struct gg_weather {
    int count;            /* at least 2 */
    gg_reading *readings; /* in order of time, from 0 */
    int missing;          /* rows without a temperature, which were left out */
    double span_s, longest_gap_s, shortest_gap_s;
} gg_weather;

/* Reads a table or an EnergyPlus file into the memory of `setup`. `path` names the text in messages. */
bool gg_weather_parse(gg_setup *setup, const char *path, const char *text, size_t length, gg_weather_format format,
                      gg_weather *weather);

/* Linear between readings. `cursor` starts at 0, and times never go back. */
double gg_weather_at(const gg_weather *weather, double time_s, int *cursor);

/* Gives each row's time in `readings`, and marks the columns that hold them. */
bool gg_weather_times(const gg_table *table, int dates, gg_reading *readings, bool *is_time, gg_error *error);

/* Gives each row of an EnergyPlus file's data its time and temperature. */
bool gg_weather_from_epw(const gg_table *table, gg_reading *readings, gg_error *error);

/* Whether the column's header holds one of `words` ("h|hour|hours"), in any letter case, between other characters
 * than letters. */
bool gg_header_says(const gg_table *table, int column, const char *words);

#endif
