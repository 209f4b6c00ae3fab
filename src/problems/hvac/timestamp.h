/* Dates and times of day, as people and programs write them. */
#ifndef GG_PROBLEMS_TIMESTAMP_H
#define GG_PROBLEMS_TIMESTAMP_H

#include "gossipgrid/types.h"

/* How to read 01/02/2024. */
typedef enum gg_date_order { GG_DAY_FIRST, GG_MONTH_FIRST, GG_DATE_ORDERS } gg_date_order;

typedef struct gg_timestamp {
    bool has_date, has_clock, has_zone;
    double seconds[GG_DATE_ORDERS]; /* from a fixed day, in UTC if there is a zone; NaN where there is no such date */
} gg_timestamp;

/* Reads 2013-07-14T13:00-04:00, 7/14/13 1:00 PM, 14.07.2013 13:00, 14 Jul 2013 13:00 GMT, 201307141300 or 13:00.
 * False for any other text, and for a date that exists in neither order. */
bool gg_timestamp_parse(const char *text, gg_timestamp *stamp);

/* The start of a day, in seconds from the same fixed day; NaN if there is no such date. The year has four digits. */
double gg_date_seconds(double year, double month, double day);

#endif
