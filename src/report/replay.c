#include "report/replay.h"

#include <math.h>

#include "report/curves.h"
#include "report/faults.h"
#include "report/labels.h"
#include "report/text.h"

enum { MOST_REPLAYS = 8, MOST_FRAMES = 160, MOST_CURVE_POINTS = 1200, MOST_LOSSES_PER_FRAME = 80, LONGEST_NAME = 80 };
/* A replay lists this many faults in full. With more, each frame lists its share of them and counts the rest. */
enum { MOST_FAULTS_LISTED = 30000, CURVE_MARKS = 1000 };
/* The page draws a graph on a square of this half-side, in thousandths of the drawing's unit. */
enum { SCALE = 1000, HALF_FRAME = 1200 };
/* The font sizes of the nodes' names on that square, on a wide and on a narrow screen. */
static const int font_sizes[] = {56, 76};

static json_t *number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

/* Tenths of a decade; replay.js reads 3000 as infinite. */
static json_t *level(double error) {
    return json_integer(isfinite(error) ? lround(10 * log10(CLAMP(error, 1e-99, 1e99))) : 3000);
}

static json_t *pair(int first, int second) {
    return json_pack("[ii]", first, second);
}

static json_t *edges_of(const gg_drawing *drawing) {
    json_t *edges = json_array();
    for (int e = 0; e < drawing->edges; e++)
        json_array_append_new(edges, pair(drawing->from[e], drawing->to[e]));
    return edges;
}

static json_t *frames_of(gg_arena *scratch, const gg_archive *results, int run, int agents) {
    enum { TIME, ROUND, AGENT, ERROR, UP, DROPPED };
    gg_sheet sheet = gg_sheet_read(scratch, results, run, "frames.csv", "time_s,round,agent,error,up,?dropped");
    json_t *frames = json_array();
    int *starts = GG_ARENA_NEW(scratch, int, sheet.rows + 1), count = 0;
    for (int i = 0; i < sheet.rows; i++)
        if (i == 0 || sheet.numbers[AGENT][i] <= sheet.numbers[AGENT][i - 1])
            starts[count++] = i;
    starts[count] = sheet.rows;
    for (int f = 0, kept = MIN(count, MOST_FRAMES); f < kept; f++) {
        int frame = kept > 1 ? (int)((int64_t)f * (count - 1) / (kept - 1)) : 0, first = starts[frame];
        json_t *levels = json_array(), *down = json_array();
        for (int agent = 0; agent < agents; agent++)
            json_array_append_new(levels, json_null());
        for (int i = first; i < starts[frame + 1]; i++) {
            const int agent = gg_sheet_index(&sheet, AGENT, i, agents);
            if (agent >= 0)
                json_array_set_new(levels, (size_t)agent, level(sheet.numbers[ERROR][i]));
            if (agent >= 0 && sheet.numbers[UP][i] == 0)
                json_array_append_new(down, json_integer(agent));
        }
        json_array_append_new(
            frames, json_pack("{so so so so so s[]}", "time", number(sheet.numbers[TIME][first]), "round",
                              number(sheet.numbers[ROUND][first]), "levels", levels, "down", down, "lost",
                              number(sheet.numbers[DROPPED] ? sheet.numbers[DROPPED][first] : NAN), "losses"));
    }
    return frames;
}

/* Returns whether every message that the run lost is counted. Version 0.1.0 kept only a sample on large graphs. */
static bool add_losses(gg_arena *scratch, const gg_archive *results, int run, int nodes, json_t *frames) {
    enum { TIME, FROM, TO, COUNT };
    gg_sheet sheet = gg_sheet_read(scratch, results, run, "losses.csv", "time_s,from,to,count");
    double lost = 0, listed = 0;
    for (size_t f = 0, first = 0, end = 0; f < json_array_size(frames); f++, first = end) {
        json_t *frame = json_array_get(frames, f);
        for (; end < (size_t)sheet.rows && sheet.numbers[TIME][end] <= gg_fact_number(frame, "time"); end++)
            listed += sheet.numbers[COUNT][end];
        const double before = lost;
        lost = fmax(gg_fact_number(frame, "lost"), listed);
        double marked = 0;
        for (size_t k = 0, kept = MIN(end - first, MOST_LOSSES_PER_FRAME); k < kept; k++) {
            int row = (int)(first + k * (end - first) / kept);
            int from = gg_sheet_index(&sheet, FROM, row, nodes), to = gg_sheet_index(&sheet, TO, row, nodes);
            if (from >= 0 && to >= 0)
                json_array_append_new(json_object_get(frame, "losses"), pair(from, to));
            marked += sheet.numbers[COUNT][row];
        }
        json_object_set_new(frame, "lost", number(lost));
        json_object_set_new(frame, "unmarked", number(fmax(lost - before - marked, 0)));
    }
    return !(lost < gg_fact_number(gg_archive_facts(results, run), "dropped"));
}

/* What is down: row a has link (a, b) in column b, and node a itself in column a. */
typedef struct {
    int nodes;
    bool *down;
} outage_table;

static void apply(outage_table *table, const gg_fault_event *event, bool directed) {
    const int peer = event->kind >= GG_EVENT_LINK_DOWN ? event->peer : event->agent;
    const int from = directed ? event->agent : MIN(event->agent, peer), to = event->agent + peer - from;
    table->down[from * table->nodes + to] = event->kind == GG_EVENT_CRASH || event->kind == GG_EVENT_LINK_DOWN;
}

static void set_outages(const outage_table *table, json_t *frame) {
    json_t *down = json_array(), *cut = json_array();
    int cut_count = 0;
    for (int from = 0; from < table->nodes; from++)
        for (int to = 0; to < table->nodes; to++)
            if (table->down[from * table->nodes + to] && (from == to || cut_count++ < GG_MOST_EDGES_DRAWN))
                json_array_append_new(from == to ? down : cut, from == to ? json_integer(from) : pair(from, to));
    json_object_set_new(frame, "down", down);
    json_object_set_new(frame, "cut", cut);
    json_object_set_new(frame, "cutCount", json_integer(cut_count));
}

/* Gives each frame the faults since the previous one, and all that is down at its time. The times are compared here,
 * with all their digits. Beyond the end of the log, a frame keeps its own record of the agents and has none of links.
 */
static void add_faults(gg_arena *scratch, const gg_fault_log *log, const gg_drawing *drawing, json_t *frames) {
    outage_table table = {drawing->nodes, GG_ARENA_NEW(scratch, bool, drawing->nodes * drawing->nodes)};
    const size_t most_listed = MOST_FAULTS_LISTED / (log->count > MOST_FAULTS_LISTED ? json_array_size(frames) : 1);
    const gg_fault_event *event = log->events;
    for (size_t f = 0; f < json_array_size(frames); f++) {
        json_t *frame = json_array_get(frames, f), *faults = json_array();
        const double time_s = gg_fact_number(frame, "time");
        const gg_fault_event *first = event;
        for (; event < log->events + log->count && event->time_s <= time_s; event++) {
            apply(&table, event, drawing->directed);
            if (json_array_size(faults) < most_listed)
                json_array_append_new(faults, json_pack("[siii]", gg_number_text(event->time_s).text, event->kind,
                                                        event->agent, event->peer));
        }
        json_object_set_new(frame, "faults", faults);
        json_object_set_new(frame, "faultCount", json_integer(event - first));
        if (time_s < log->complete_until_s)
            set_outages(&table, frame);
    }
}

/* The times of all faults, of which those that the curve has no room to part count as one. */
static json_t *marks_of(const gg_fault_log *log, double end_s) {
    json_t *marks = json_array();
    double last_s = -INFINITY;
    for (const gg_fault_event *event = log->events; event < log->events + log->count; event++)
        if (event->time_s - last_s > end_s / CURVE_MARKS)
            json_array_append_new(marks, number(last_s = event->time_s));
    return marks;
}

static void add_round_edges(gg_arena *scratch, const gg_archive *results, int run, const gg_drawing *whole,
                            json_t *frames) {
    const gg_sheet rounds = gg_round_edges_read(scratch, results, run);
    for (size_t f = 0; f < json_array_size(frames) && rounds.rows; f++) {
        json_t *frame = json_array_get(frames, f);
        const gg_drawing d =
            gg_drawing_at_round(scratch, whole, &rounds, fmax(round(gg_fact_number(frame, "round")), 1));
        if (d.all_edges < 0)
            continue;
        json_object_set_new(frame, "edges", edges_of(&d));
        json_object_set_new(frame, "directed", json_boolean(d.directed));
        json_object_set_new(frame, "edgeCount", json_integer(d.all_edges));
    }
}

/* A problem without an optimum has no error, so the curve shows its first measure. */
static const char *curve_field(gg_arena *scratch, const json_t *facts) {
    const char *first = *gg_measure_names(scratch, facts);
    return !isnan(gg_fact_number(facts, "start_error")) ? "error" : first ? first : "consensus";
}

static json_t *curve_of(const gg_sheet *trace) {
    json_t *curve = json_array();
    for (int k = 0, kept = MIN(trace->rows, MOST_CURVE_POINTS); k < kept; k++) {
        int row = kept > 1 ? (int)((int64_t)k * (trace->rows - 1) / (kept - 1)) : 0;
        const double value = trace->numbers[GG_BY_ERROR][row];
        json_array_append_new(
            curve, json_pack("[oo]", number(trace->numbers[GG_BY_TIME][row]), number(value < 1e-99 ? 1e-99 : value)));
    }
    return curve;
}

static json_t *scaled(gg_point point) {
    return isnan(point.x) ? json_null() : pair((int)lround(SCALE * point.x), (int)lround(-SCALE * point.y));
}

/* Adds the nodes, and the places of their names on a wide and on a narrow screen. */
static void add_nodes(gg_arena *scratch, const gg_drawing *d, json_t *replay) {
    const int radius = (int)CLAMP((d->named ? 200 : 330) / sqrt(d->nodes), 12, d->named ? 50 : 80);
    const char **names = gg_labels_shortened(scratch, d), **outside = GG_ARENA_NEW(scratch, const char *, d->nodes);
    json_t *nodes = json_array(), *layouts = json_array();
    for (int i = 0; i < d->nodes; i++)
        json_array_append_new(
            nodes, json_pack("[oss]", scaled(d->points[i]),
                             gg_shortened_among(scratch, d->labels[i], d->labels, d->nodes, LONGEST_NAME), names[i]));
    for (size_t k = 0; k < G_N_ELEMENTS(font_sizes); k++) {
        /* Numbers stand inside their nodes if they all fit there. */
        const bool inside = !d->named && gg_text_width_em(d->labels[d->agents - 1]) * font_sizes[k] < 1.8 * radius &&
                            font_sizes[k] < 1.8 * radius;
        for (int i = 0; i < d->nodes; i++)
            outside[i] = inside && i < d->agents ? "" : names[i];
        const gg_label *labels =
            gg_labels_place(scratch, d, outside,
                            (gg_label_space){(double)font_sizes[k] / SCALE,
                                             (double)radius / SCALE,
                                             {(double)HALF_FRAME / SCALE, (double)HALF_FRAME / SCALE}});
        json_t *places = json_array();
        for (int i = 0; i < d->nodes; i++)
            json_array_append_new(places, json_pack("[oob]", scaled(*outside[i] ? labels[i].centre : d->points[i]),
                                                    scaled(labels[i].leader), !*outside[i]));
        json_array_append_new(layouts, json_pack("{si so}", "font", font_sizes[k], "places", places));
    }
    json_object_update_new(replay, json_pack("{si so so}", "radius", radius, "nodes", nodes, "layouts", layouts));
}

static json_t *replay_of(const gg_ranking *ranking, const gg_contender *contender) {
    const gg_archive *results = ranking->results;
    const int run = contender->first_run;
    g_autoptr(gg_arena) scratch = gg_arena_new();
    const gg_drawing d = gg_drawing_of(results, run);
    if (!d.nodes || d.nodes < d.agents)
        return NULL;
    json_t *frames = frames_of(scratch, results, run, d.agents);
    if (json_array_size(frames) == 0) {
        json_decref(frames);
        return NULL;
    }
    const gg_fault_log log = gg_fault_log_read(scratch, results, run, d.nodes);
    const bool all_losses = add_losses(scratch, results, run, d.nodes, frames);
    add_faults(scratch, &log, &d, frames);
    add_round_edges(scratch, results, run, &d, frames);
    const char *field = curve_field(scratch, gg_archive_facts(results, run));
    const gg_sheet trace = gg_trace_read(scratch, results, run, field);
    const bool has_error = g_str_equal(field, "error");
    json_t *replay =
        json_pack("{ss si si sb sb sb sb so so si so so so so}", "name",
                  gg_shortened_among(scratch, contender->label, ranking->labels, ranking->count, LONGEST_NAME), "run",
                  run, "rank", contender->by[ranking->measure].rank, "directed", d.directed, "hasError", has_error,
                  "allLosses", all_losses, "diverged", results->runs[run].outcome == GG_RUN_DIVERGED, "target",
                  number(gg_ranking_target(ranking, field)), "edges", edges_of(&d), "edgeCount", d.all_edges, "frames",
                  frames, "marks", marks_of(&log, results->runs[run].final[GG_BY_TIME]), "loggedUntil",
                  number(log.complete_until_s), "curve", curve_of(&trace));
    json_object_set_new(replay, "curveName", json_string(gg_in_words(scratch, field, true)));
    add_nodes(scratch, &d, replay);
    return replay;
}

json_t *gg_replays_of(const gg_ranking *ranking) {
    GPtrArray *shown = gg_ranking_sample(ranking, MOST_REPLAYS, "frames.csv");
    json_t *replays = json_array();
    for (guint i = 0; i < shown->len; i++) {
        json_t *replay = replay_of(ranking, shown->pdata[i]);
        if (replay)
            json_array_append_new(replays, replay);
    }
    return replays;
}
