/* The attributes of a topology file's nodes and edges: what their names mean, and their values in our units.
 *
 * A value that cannot be read does not refuse the file. It becomes a fault of the topology, which is reported only if
 * the network needs that quantity from the file. */
#ifndef GG_GRAPH_FILE_ATTRIBUTES_H
#define GG_GRAPH_FILE_ATTRIBUTES_H

#include "graph/file.h"

typedef enum gg_owner { GG_OF_NODE, GG_OF_EDGE } gg_owner;

typedef enum gg_meaning {
    GG_MEANS_NOTHING,
    /* Of edges. The first four give a latency, and an earlier one takes precedence. */
    GG_MEANS_LATENCY,
    GG_MEANS_ROUND_TRIP,
    GG_MEANS_WEIGHT,
    GG_MEANS_DISTANCE,
    GG_MEANS_BANDWIDTH,
    GG_MEANS_LOSS,
    /* Of nodes. */
    GG_MEANS_LABEL,
    GG_MEANS_NAME,
    GG_MEANS_LATITUDE,
    GG_MEANS_LONGITUDE,
    GG_MEANS_UPLINK,
    GG_MEANS_DOWNLINK
} gg_meaning;

/* In fibre, light covers this many metres in a second. */
#define GG_FIBRE_M_PER_S 2e8

/* Stands for a value that could not be read. */
#define GG_FAULTY (-INFINITY)

typedef struct gg_attribute {
    const char *name;
    gg_owner owner;
    gg_meaning meaning;
    double scale;   /* of a bare number; 0 if its unit is unknown */
    bool stated;    /* topology.attributes names it. */
    bool present;   /* Some node or edge has it. */
    bool used;      /* Some value of the topology came from it. */
    bool took_unit; /* Its scale is that of topology.unit, and some number needed it. */
    /* By number of node or edge: one-way seconds, bytes per second, a probability or degrees; NaN where absent. */
    GArray *values;
    double fallback;   /* for those that have no value */
    GPtrArray *texts;  /* in place of the values, for labels */
    const char *fault; /* the message about the first value that is GG_FAULTY */
} gg_attribute;

struct gg_attributes {
    GHashTable *by_name[2]; /* for each owner */
    GPtrArray *all;         /* in the file's order */
    int meaningful;
};

/* Checks topology.attributes, and prepares `file->attributes`. */
bool gg_attributes_begin(gg_graph_file *file);

/* What a name such as "latency_ms", "RTT (s)" or "LinkSpeedRaw" means by itself. */
gg_meaning gg_attribute_meaning(gg_owner owner, const char *name);

/* Finds the attribute of this name, or adds it. */
gg_attribute *gg_attribute_named(gg_graph_file *file, gg_owner owner, const char *name);

/* Gives a node or an edge, by its number, a value. GG_ALL_OTHERS gives the default. Marks such as NaN are no value. */
enum { GG_ALL_OTHERS = -1 };
void gg_attribute_set(gg_graph_file *file, gg_attribute *attribute, int number, const char *text, int line);
/* Gives an edge a value that is already in our units. */
void gg_attribute_store(gg_attribute *attribute, int number, double value);

/* The value of one node or edge: NaN if it has none, or GG_FAULTY. */
double gg_attribute_value(const gg_attribute *attribute, int number);

/* Seconds per unit of topology.unit, or 0. */
double gg_graph_file_unit_s(const gg_graph_file *file);

/* Fills in the labels and the values of an assembled topology, and notes the attributes that it does not use. Agent i
 * is node `node_numbers[i]`, and the file's edge p became `edge_of[p]`, or -1 if it was dropped. */
void gg_attributes_apply(gg_graph_file *file, const int *node_numbers, const int *edge_of, gg_topology *topology);

#endif
