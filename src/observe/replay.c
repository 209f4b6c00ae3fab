#include "observe/replay.h"

#include <math.h>

#include "observe/round_edges.h"

enum { MOST_AGENTS = 256, MOST_FRAMES = 128, EXACT_ROUNDS = 20, MOST_LOSS_ROWS = 50000 };

typedef struct {
    float error, spent_s[GG_PHASES];
    bool up;
} agent_frame;

typedef struct {
    double time_s, round;
    double dropped; /* since the start; losses.csv has only a sample of them on a large graph */
    agent_frame *agents;
    uint32_t *losses; /* per arc, since the start; NULL while there were none */
} frame;

typedef struct {
    const gg_context *context;
    const gg_meter *meter;
    const gg_activity_log *activity;
    frame frames[MOST_FRAMES + 1];
    int count;
    double spacing_s;
    uint32_t *losses;
    GString *timeline;
    double exact_until_s; /* infinite until the timeline's end is known */
} gg_replay;

static void free_replay(void *pointer) {
    gg_replay *replay = pointer;
    for (int i = 0; i <= MOST_FRAMES; i++) {
        g_free(replay->frames[i].agents);
        g_free(replay->frames[i].losses);
    }
    g_string_free(replay->timeline, TRUE);
    g_free(replay->losses);
    g_free(replay);
}

static void on_phase_ended(void *context, int agent, gg_phase phase, double from_s, gg_phase next) {
    static const char *const names[] = {"computing,", "waiting,", "down,"};
    (void)next;
    const gg_replay *replay = context;
    const double until_s = gg_context_now_s(replay->context);
    if (from_s >= replay->exact_until_s || until_s == from_s || agent >= replay->context->model->agents)
        return;
    gg_csv_number(replay->timeline, agent, ',');
    g_string_append(replay->timeline, names[phase]);
    gg_csv_rounded(replay->timeline, from_s, 9, ',');
    gg_csv_rounded(replay->timeline, fmin(until_s, replay->exact_until_s), 9, '\n');
}

static void on_lost(void *context, int arc) {
    gg_replay *replay = context;
    if (!replay->losses)
        replay->losses = g_new0(uint32_t, (size_t)replay->context->model->topology.graph.arcs);
    replay->losses[arc]++;
}

/* Doubles the spacing, and moves the frames that keep to it to the front. */
static void thin(gg_replay *replay) {
    replay->spacing_s = 2 * replay->frames[replay->count - 1].time_s / MOST_FRAMES;
    int kept = 1;
    for (int i = 1; i < replay->count; i++)
        if (replay->frames[i].time_s > replay->frames[kept - 1].time_s &&
            replay->frames[i].time_s >= kept * replay->spacing_s) {
            const frame dropped = replay->frames[kept];
            replay->frames[kept++] = replay->frames[i];
            replay->frames[i] = dropped;
        }
    replay->count = kept;
}

static void on_sampled(void *context, const gg_reading *reading) {
    gg_replay *replay = context;
    const gg_model *model = replay->context->model;
    const bool last = reading->is_last;
    const double now = reading->sample.time_s,
                 previous_s = replay->count ? replay->frames[replay->count - 1].time_s : -INFINITY;
    if (reading->index == EXACT_ROUNDS && !last)
        replay->exact_until_s = now;
    if (!last && now < previous_s + replay->spacing_s)
        return;
    replay->count -= now == previous_s;
    if (replay->count == MOST_FRAMES && !last)
        thin(replay);
    frame *next = &replay->frames[replay->count++];
    next->time_s = now;
    next->round = reading->sample.round;
    next->dropped = (double)reading->sample.dropped;
    if (!next->agents)
        next->agents = g_new(agent_frame, (size_t)model->agents);
    for (int i = 0; i < model->agents; i++) {
        next->agents[i].error = (float)gg_meter_agent_error(replay->meter, i);
        next->agents[i].up = replay->context->is_up[i];
        for (gg_phase phase = 0; phase < GG_PHASES; phase++)
            next->agents[i].spent_s[phase] = (float)gg_activity_log_spent_s(replay->activity, i, phase);
    }
    g_free(next->losses);
    next->losses = g_memdup2(replay->losses, (size_t)model->topology.graph.arcs * sizeof *replay->losses);
}

static void write_losses(const gg_replay *replay, GString *csv) {
    const gg_model *model = replay->context->model;
    const gg_graph *graph = &model->topology.graph;
    g_string_append(csv, "time_s,from,to,count\n");
    for (int f = 1; f < replay->count; f++) {
        const uint32_t *now = replay->frames[f].losses, *before = replay->frames[f - 1].losses;
        g_autoptr(GString) time = g_string_new(NULL);
        gg_csv_number(time, replay->frames[f].time_s, ',');
        /* Where a frame has more lossy arcs than its share of rows, every so many stand for them. */
        const int step = 1 + graph->arcs / (MOST_LOSS_ROWS / 32);
        for (int arc = f % step; now && arc < graph->arcs; arc += step) {
            const uint32_t count = now[arc] - (before ? before[arc] : 0);
            if (count == 0)
                continue;
            g_string_append(csv, time->str);
            gg_csv_number(csv, graph->in_from[arc], ',');
            gg_csv_number(csv, model->network.receiver[arc], ',');
            gg_csv_number(csv, count, '\n');
        }
    }
}

static void report(void *context, gg_output *output) {
    const gg_replay *replay = context;
    GString *csv = gg_output_open(output, "frames.csv");
    g_autoptr(GString) start = g_string_new(NULL);
    g_string_append(csv, "time_s,round,agent,error,up,computing_s,waiting_s,down_s,dropped\n");
    int64_t rounds[MOST_FRAMES + 1];
    for (const frame *at = replay->frames; at < replay->frames + replay->count; at++) {
        gg_csv_number(g_string_truncate(start, 0), at->time_s, ',');
        gg_csv_number(start, at->round, ',');
        for (int i = 0; i < replay->context->model->agents; i++) {
            g_string_append(csv, start->str);
            gg_csv_number(csv, i, ',');
            gg_csv_rounded(csv, at->agents[i].error, 4, ',');
            gg_csv_number(csv, at->agents[i].up, ',');
            for (gg_phase phase = 0; phase < GG_PHASES; phase++)
                gg_csv_rounded(csv, at->agents[i].spent_s[phase], 7, ',');
            gg_csv_number(csv, at->dropped, '\n');
        }
        rounds[at - replay->frames] = llround(at->round);
    }
    gg_round_edges_write(&replay->context->model->topology, rounds, replay->count, output);
    write_losses(replay, gg_output_open(output, "losses.csv"));
    g_string_append(gg_output_open(output, "timeline.csv"), replay->timeline->str);
}

void gg_replay_observe(gg_context *context, const gg_meter *meter, const gg_activity_log *activity) {
    const gg_model *model = context->model;
    const gg_wish wish = model->record.replay;
    if (wish == GG_WISH_NEVER || (wish == GG_WISH_AUTO && (model->options.repeat > 0 || model->agents > MOST_AGENTS)))
        return;
    gg_replay *replay = gg_arena_keep(context->arena, g_new0(gg_replay, 1), free_replay);
    replay->context = context;
    replay->meter = meter;
    replay->activity = activity;
    replay->timeline = g_string_new("agent,state,from_s,until_s\n");
    replay->exact_until_s = INFINITY;
    gg_observers_add(
        &context->observers,
        (gg_observer){.phase_ended = on_phase_ended, .lost = on_lost, .sampled = on_sampled, .report = report}, replay);
}
