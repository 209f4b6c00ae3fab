/* What a topology file says, before loops, repeats and stray components are removed. */
#ifndef GG_GRAPH_FILE_H
#define GG_GRAPH_FILE_H

#include "base/table.h"
#include "graph/kind.h"

typedef struct gg_site {
    const char *name, *label; /* the label is NULL where the name will do */
    double latitude, longitude;
    int line;        /* that first names it */
    bool declared;   /* and not only named by an edge */
    int declared_as; /* its place among the declared nodes */
} gg_site;

typedef struct gg_wire {
    double latency_s, bandwidth, loss; /* NaN where not given */
} gg_wire;

typedef struct gg_survey {
    gg_draft *draft;
    gg_arena *arena; /* released once the topology is built */
    gg_error *error;
    const char *path;
    bool directed;
    double unit_s;      /* of bare latencies; 0 if unknown */
    bool unused_values; /* weights were passed over for want of a unit */
    bool used_unit;
    int declared;
    GHashTable *index; /* name -> 1 + its place in `sites` */
    GArray *sites;     /* of gg_site */
    GArray *pairs;     /* of gg_pair, by place in `sites` */
    GArray *wires;     /* of gg_wire, beside `pairs` */
} gg_survey;

/* All of these return false, or -1, on bad input. */
bool gg_survey_fail(gg_survey *survey, int line, const char *format, ...) GG_PRINTF(3);

/* Adds the next agent, and returns its place in `sites`. */
int gg_survey_declare(gg_survey *survey, const char *name, int line);
bool gg_survey_connect(gg_survey *survey, const char *from, const char *to, gg_wire wire, int line);
bool gg_survey_connect_sites(gg_survey *survey, gg_pair pair, gg_wire wire, int line);

#define GG_BARE_WIRE ((gg_wire){NAN, NAN, NAN})

/* What an edge attribute's name says: "latency_ms", "RTT (s)", "LinkSpeedRaw". */
typedef struct gg_attribute {
    enum { GG_IGNORED, GG_WEIGHT, GG_LATENCY, GG_ROUND_TRIP, GG_BANDWIDTH, GG_LOSS } meaning;
    double scale; /* of a bare number; 0 where the name has no unit */
    const char *name;
} gg_attribute;

gg_attribute gg_attribute_named(const char *name);
bool gg_survey_edge_value(gg_survey *survey, gg_attribute attribute, const char *text, gg_wire *wire, int line);
/* Takes a label, latitude or longitude, and passes over other attributes. */
bool gg_survey_node_value(gg_survey *survey, const char *name, const char *text, gg_site *site, int line);

/* Gives edges without a latency one from their ends' coordinates, and notes what it did. */
void gg_latency_from_coordinates(gg_setup *setup, const char *file_name, const gg_topology *topology,
                                 double *latency_s);

static inline int gg_compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* The readers. `text` ends with a NUL. */
bool gg_survey_graphml(gg_survey *survey, const char *text, size_t length);
bool gg_survey_gml(gg_survey *survey, const char *text);

typedef enum gg_file_format {
    GG_FORMAT_AUTO,
    GG_FORMAT_GRAPHML,
    GG_FORMAT_GML,
    GG_FORMAT_EDGES,
    GG_FORMAT_MATRIX
} gg_file_format;
bool gg_survey_table(gg_survey *survey, gg_table *table, gg_file_format format);

/* As gg_draft_read_file, from memory. */
bool gg_draft_read_text(gg_draft *draft, const char *path, const char *text, size_t length);

#endif
