#include "report/replay.h"

#include <math.h>
#include <string.h>

#include "report/curves.h"
#include "report/drawing.h"
#include "report/text.h"

enum {
    MOST_REPLAYS = 8,
    MOST_FRAMES = 160,
    MOST_CURVE_POINTS = 400,
    MOST_LOSSES_PER_FRAME = 80,
    MOST_FAULTS = 1000,
    LONGEST_LABEL = 80
};

static json_t *number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

/* Tenths of a decade; replay.js reads 3000 as infinite. */
static json_t *level(double error) {
    return json_integer(isfinite(error) ? lround(10 * log10(CLAMP(error, 1e-99, 1e99))) : 3000);
}

static json_t *frames_of(gg_arena *scratch, const gg_archive *results, int run, int agents) {
    enum { TIME, ROUND, AGENT, ERROR, UP };
    gg_sheet sheet = gg_sheet_read(scratch, results, run, "frames.csv", "time_s,round,agent,error,up");
    json_t *frames = json_array();
    int *starts = GG_ARENA_NEW(scratch, int, sheet.rows + 1), count = 0;
    for (int i = 0; i < sheet.rows; i++)
        if (i == 0 || sheet.numbers[AGENT][i] <= sheet.numbers[AGENT][i - 1])
            starts[count++] = i;
    starts[count] = sheet.rows;
    for (int f = 0, kept = MIN(count, MOST_FRAMES); f < kept; f++) {
        int frame = kept > 1 ? (int)((int64_t)f * (count - 1) / (kept - 1)) : 0, first = starts[frame];
        json_t *levels = json_array();
        for (int agent = 0; agent < agents; agent++)
            json_array_append_new(levels, json_null());
        for (int i = first; i < starts[frame + 1]; i++)
            if (sheet.numbers[UP][i] != 0)
                json_array_set_new(levels, (size_t)gg_sheet_index(&sheet, AGENT, i, agents),
                                   level(sheet.numbers[ERROR][i]));
        json_array_append_new(frames,
                              json_pack("{so so so s[] si}", "time", number(sheet.numbers[TIME][first]), "round",
                                        number(sheet.numbers[ROUND][first]), "levels", levels, "losses", "lost", 0));
    }
    return frames;
}

static void add_losses(gg_arena *scratch, const gg_archive *results, int run, int nodes, json_t *frames) {
    enum { TIME, FROM, TO, COUNT };
    gg_sheet sheet = gg_sheet_read(scratch, results, run, "losses.csv", "time_s,from,to,count");
    for (size_t f = 0, first = 0, end = 0; f < json_array_size(frames); f++, first = end) {
        json_t *frame = json_array_get(frames, f), *losses = json_object_get(frame, "losses");
        double lost = 0, time_s = gg_fact_number(frame, "time");
        for (; end < (size_t)sheet.rows && sheet.numbers[TIME][end] <= time_s; end++)
            lost += sheet.numbers[COUNT][end];
        json_object_set_new(frame, "lost", number(lost));
        for (size_t k = 0, kept = MIN(end - first, MOST_LOSSES_PER_FRAME); k < kept; k++) {
            int row = (int)(first + k * (end - first) / kept);
            int from = gg_sheet_index(&sheet, FROM, row, nodes), to = gg_sheet_index(&sheet, TO, row, nodes);
            if (from >= 0 && to >= 0)
                json_array_append_new(losses, json_pack("[ii]", from, to));
        }
    }
}

static json_t *faults_of(gg_arena *scratch, const gg_archive *results, int run, int nodes) {
    enum { TIME, EVENT, AGENT, PEER };
    gg_sheet sheet = gg_sheet_read(scratch, results, run, "events.csv", "time_s,$event,agent,peer");
    json_t *faults = json_array();
    for (int i = 0; i < sheet.rows && json_array_size(faults) < MOST_FAULTS; i++)
        if (g_strv_contains((const char *const[]){"crash", "restart", "link_down", "link_up", NULL}, sheet.texts[i]))
            json_array_append_new(faults, json_pack("[osii]", number(sheet.numbers[TIME][i]), sheet.texts[i],
                                                    gg_sheet_index(&sheet, AGENT, i, nodes),
                                                    gg_sheet_index(&sheet, PEER, i, nodes)));
    return faults;
}

static json_t *curve_of(gg_arena *scratch, const gg_archive *results, int run) {
    gg_sheet trace = gg_trace_read(scratch, results, run);
    json_t *curve = json_array();
    for (int k = 0, kept = MIN(trace.rows, MOST_CURVE_POINTS); k < kept; k++) {
        int row = kept > 1 ? (int)((int64_t)k * (trace.rows - 1) / (kept - 1)) : 0;
        json_array_append_new(curve, json_pack("[oo]", number(trace.numbers[GG_BY_TIME][row]),
                                               number(fmax(trace.numbers[GG_BY_ERROR][row], 1e-99))));
    }
    return curve;
}

static json_t *replay_of(const gg_ranking *ranking, const gg_contender *contender) {
    const gg_archive *results = ranking->results;
    int run = contender->first_run;
    g_autoptr(gg_arena) scratch = gg_arena_new();
    gg_drawing d = gg_drawing_of(results, run);
    if (!d.nodes || d.nodes < d.agents)
        return NULL;
    json_t *frames = frames_of(scratch, results, run, d.agents);
    if (json_array_size(frames) == 0) {
        json_decref(frames);
        return NULL;
    }
    add_losses(scratch, results, run, d.nodes, frames);
    json_t *nodes = json_array(), *edges = json_array();
    for (int i = 0; i < d.nodes; i++)
        json_array_append_new(nodes,
                              json_pack("[iis]", (int)lround(1000 * d.points[i].x), (int)lround(1000 * d.points[i].y),
                                        gg_shortened(scratch, d.labels[i], LONGEST_LABEL)));
    for (int e = 0; e < d.edges; e++)
        json_array_append_new(edges, json_pack("[ii]", d.from[e], d.to[e]));
    return json_pack("{ss si si sb so so so so so so}", "name", gg_shortened(scratch, contender->label, LONGEST_LABEL),
                     "run", run, "rank", contender->rank[ranking->measure], "directed", d.directed, "target",
                     number(ranking->target_error), "nodes", nodes, "edges", edges, "frames", frames, "faults",
                     faults_of(scratch, results, run, d.nodes), "curve", curve_of(scratch, results, run));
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
