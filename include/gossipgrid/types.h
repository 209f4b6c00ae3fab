/* Types that the library, its callers and its plug-ins share. */
#ifndef GOSSIPGRID_TYPES_H
#define GOSSIPGRID_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GG_API __attribute__((visibility("default")))
#define GG_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#ifdef __cplusplus
#define GG_BEGIN_C extern "C" {
#define GG_END_C }
#else
#define GG_BEGIN_C
#define GG_END_C
#endif

/* The values are the command's exit statuses. */
typedef enum gg_code { GG_OK = 0, GG_FAILURE = 1, GG_BAD_INPUT = 2 } gg_code;

/* Filled by a function that returns false or NULL. The message says where, what was found and what would work. */
typedef struct gg_error {
    gg_code code;
    char message[1024];
} gg_error;

/* One row of a run's trace. The measures cover the agents that are up. */
typedef struct gg_sample {
    double time_s;
    double round; /* mean rounds done */
    double error;
    double cost_gap;
    double consensus;
    double distance;
    double extra; /* the algorithm's own measure (epsilon, lil), or NaN */
    uint64_t messages;
    uint64_t dropped;
    uint64_t bytes;
} gg_sample;

#endif
