/* Measuring the agents once a round, keeping the trace, and ending the run at its target. */
#include <math.h>

#include "math/simd.h"
#include "sim/state.h"

enum { MOST_EVENTS = 10000, DENSE_ROWS = 256 };
/* An error this many times the starting one is divergence. */
static const double BLOW_UP = 1e12;

void gg_recorder_log(gg_sim *sim, const char *event, int agent, int peer) {
    gg_recorder *recorder = &sim->recorder;
    if (recorder->event_count++ >= MOST_EVENTS)
        return;
    gg_csv_number(recorder->events, gg_now(sim), ',');
    gg_csv_text(recorder->events, event, ',');
    gg_csv_number(recorder->events, agent, ',');
    gg_csv_number(recorder->events, peer < 0 ? NAN : peer, '\n');
}

GG_INLINE void add_squares(double *restrict sums, const double *a, const double *b, int size) {
    for (int at = 0; at < size; at += GG_PADDING)
        for (int l = 0; l < GG_PADDING; l++)
            sums[l] += (a[at + l] - b[at + l]) * (a[at + l] - b[at + l]);
}

GG_INLINE double total(const double *sums) {
    return ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

GG_VECTORISED static double measure_consensus(const gg_sim *sim) {
    const int size = gg_padded(sim->model->problem.size);
    double *restrict mean = sim->recorder.mean, sums[GG_PADDING] = {0};
    memset(mean, 0, (size_t)size * sizeof *mean);
    for (int i = 0; i < sim->agents; i++) {
        const double *x = sim->recorder.points[i];
        for (int at = 0; sim->up[i] && at < size; at += GG_PADDING)
            for (int l = 0; l < GG_PADDING; l++)
                mean[at + l] += x[at + l];
    }
    for (int k = 0; k < size; k++)
        mean[k] /= sim->up_count;
    for (int i = 0; i < sim->agents; i++)
        if (sim->up[i])
            add_squares(sums, sim->recorder.points[i], mean, size);
    return total(sums) / sim->up_count;
}

double gg_recorder_agent_error(const gg_sim *sim, int agent) {
    double sums[GG_PADDING] = {0};
    add_squares(sums, sim->recorder.points[agent], sim->recorder.mean, sim->model->problem.size);
    return sim->up[agent] ? sim->recorder.gaps[agent] + total(sums) : NAN;
}

GG_VECTORISED static double measure_distance(const gg_sim *sim) {
    const gg_problem *problem = &sim->model->problem;
    double *restrict difference = sim->recorder.scratch, largest = 0;
    const double *zero = difference + gg_padded(problem->size), *optimum = sim->model->optimum;
    for (int i = 0; i < sim->agents; i++) {
        if (!sim->up[i])
            continue;
        const double *x = sim->recorder.points[i];
        double sums[GG_PADDING] = {0};
        for (int k = 0; k < problem->size; k++)
            difference[k] = x[k] - optimum[k];
        if (problem->kind->project)
            problem->kind->project(problem->data, sim->recorder.scratch);
        add_squares(sums, sim->recorder.scratch, zero, problem->size);
        const double square = total(sums);
        largest = square > largest || isnan(square) ? square : largest;
    }
    return sqrt(largest);
}

/* False when no agent is up, or those that are have no optimum. */
static bool measure(gg_sim *sim, bool with_distance) {
    gg_recorder *recorder = &sim->recorder;
    gg_model *model = sim->model;
    gg_sample *sample = &recorder->latest;
    if (recorder->optimum_stale && sim->up_count > 0) {
        recorder->has_optimum = gg_team_optimise(model, sim->up);
        recorder->optimum_stale = false;
    }
    const double rounds_before = sample->round;
    *sample = (gg_sample){gg_now(sim),
                          rounds_before,
                          NAN,
                          NAN,
                          NAN,
                          NAN,
                          NAN,
                          sim->counts.messages,
                          sim->counts.dropped,
                          (uint64_t)sim->counts.bytes};
    if (sim->up_count == 0)
        return false;
    double gaps = 0, rounds = 0;
    const gg_problem_kind *kind = model->problem.kind;
    const bool at_once = recorder->has_optimum && kind->gaps;
    if (at_once)
        kind->gaps(model->problem.data, recorder->points, recorder->gaps);
    for (int i = 0; i < sim->agents; i++)
        if (sim->up[i]) {
            if (!at_once)
                recorder->gaps[i] =
                    recorder->has_optimum ? kind->gap(model->problem.data, i, recorder->points[i]) : NAN;
            gaps += recorder->gaps[i];
            rounds += (double)sim->peers[i].rounds;
        }
    sample->round = rounds / sim->up_count;
    sample->cost_gap = gaps / sim->up_count;
    sample->consensus = measure_consensus(sim);
    sample->error = sample->cost_gap + sample->consensus;
    if (!recorder->has_optimum)
        return false;
    if (with_distance)
        sample->distance = measure_distance(sim);
    if (sim->algorithm->measure)
        sample->extra = sim->algorithm->measure(model->algorithm_settings, &model->team,
                                                &(gg_snapshot){sample, recorder->points, sim->up, model->optimum});
    return true;
}

static double share_of_the_way(double start, double now, double target) {
    return isfinite(target) && start > target && now > 0 ? log(start / now) / log(start / target) : 0;
}

static double progress(const gg_sim *sim) {
    const gg_recorder *recorder = &sim->recorder;
    const gg_stop *stop = &sim->model->stop;
    const gg_sample *sample = &recorder->latest;
    double share = fmax(sample->round / (double)stop->rounds, sample->time_s / stop->time);
    if (recorder->armed)
        share = fmax(share, fmax(share_of_the_way(recorder->start_error, sample->error, recorder->error_target),
                                 share_of_the_way(recorder->start_distance, sample->distance, stop->distance)));
    return isnan(share) ? 0 : CLAMP(share, 0, 1);
}

static void add_row(gg_sim *sim) {
    gg_recorder *recorder = &sim->recorder;
    const gg_problem *problem = &sim->model->problem;
    const int64_t every = sim->model->record.every, samples = recorder->samples;
    recorder->next_row = every != GG_INT_AUTO ? (samples / every + 1) * every : samples + MAX(1, samples / DENSE_ROWS);
    g_array_append_val(recorder->trace, recorder->latest);
    if (problem->kind->observe)
        problem->kind->observe(problem->data, &recorder->latest, recorder->points);
    if (sim->hooks.on_sample)
        sim->hooks.on_sample(sim->hooks.context, &recorder->latest, progress(sim));
}

static gg_status verdict(const gg_sim *sim) {
    const gg_recorder *recorder = &sim->recorder;
    const gg_sample *sample = &recorder->latest;
    const double distance_target = sim->model->stop.distance;
    if (!(sample->error <= BLOW_UP * fmax(recorder->start_error, 1)))
        return GG_DIVERGED;
    bool met = (isfinite(recorder->error_target) && sample->error <= recorder->error_target) ||
               (isfinite(distance_target) && sample->distance <= distance_target);
    return met && recorder->armed ? GG_CONVERGED : GG_RUNNING;
}

void gg_recorder_sample(gg_sim *sim) {
    gg_recorder *recorder = &sim->recorder;
    const bool has_distance_target = isfinite(sim->model->stop.distance);
    const bool is_row = ++recorder->samples >= recorder->next_row;
    recorder->updates = 0;
    if (sim->agenda.halted)
        return;
    if (measure(sim, is_row || has_distance_target)) {
        const gg_status status = verdict(sim);
        if (status != GG_RUNNING)
            gg_sim_stop(sim, status, NULL);
        else if (recorder->armed && gg_stall_observe(sim, recorder->latest.error) &&
                 (has_distance_target || isfinite(recorder->error_target)))
            gg_sim_stop(sim, GG_STALLED,
                        "the error stopped falling short of the target; see how far in trace.csv, and then "
                        "relax the target, or lower the step, the noise or the loss");
    }
    if (is_row && !sim->agenda.halted) /* the end adds the last row */
        add_row(sim);
    if (sim->replay)
        gg_replay_frame(sim->replay, false);
}

void gg_recorder_start(gg_sim *sim) {
    gg_recorder *recorder = &sim->recorder;
    const gg_stop *stop = &sim->model->stop;
    const int size = gg_padded(sim->model->problem.size);
    *recorder = (gg_recorder){
        .trace = gg_arena_keep(sim->arena, g_array_new(FALSE, FALSE, sizeof(gg_sample)), (GDestroyNotify)g_array_unref),
        .events = g_string_new("time_s,event,agent,peer\n"),
        .has_optimum = true,
        .armed = sim->model->fault_plan.last_s < 0,
        .points = GG_ARENA_NEW(sim->arena, const double *, sim->agents),
        .gaps = GG_ARENA_NEW(sim->arena, double, sim->agents),
        .mean = GG_ARENA_NEW(sim->arena, double, size),
        .scratch = GG_ARENA_NEW(sim->arena, double, 2 * size)};
    for (int i = 0; i < sim->agents; i++)
        recorder->points[i] = sim->peers[i].agent.x;
    measure(sim, true);
    recorder->start_error = recorder->latest.error;
    recorder->start_distance = recorder->latest.distance;
    /* Of two targets, the looser is met first. */
    const double relative = isfinite(stop->relative_error) ? stop->relative_error * recorder->start_error : -1;
    recorder->error_target = isfinite(stop->error) ? fmax(stop->error, relative) : relative >= 0 ? relative : INFINITY;
    gg_stall_start(sim);
    add_row(sim);
    if (sim->replay)
        gg_replay_frame(sim->replay, false);
    if (verdict(sim) != GG_RUNNING || stop->rounds == 0)
        gg_sim_stop(sim, GG_LIMIT, NULL);
}

void gg_recorder_finish(gg_sim *sim) {
    gg_recorder *recorder = &sim->recorder;
    if (measure(sim, true) && sim->status != GG_DIVERGED && verdict(sim) != GG_RUNNING) {
        sim->status = verdict(sim);
        sim->advice = NULL;
    }
    if (sim->status == GG_LIMIT && !recorder->armed && !sim->advice &&
        (isfinite(recorder->error_target) || isfinite(sim->model->stop.distance)))
        sim->advice = "the run ended before its last scripted fault event, so its target was never tested";
    const gg_sample *last = &g_array_index(recorder->trace, gg_sample, recorder->trace->len - 1);
    if (last->time_s == recorder->latest.time_s && last->round == recorder->latest.round)
        g_array_set_size(recorder->trace, recorder->trace->len - 1);
    add_row(sim);
    if (sim->replay)
        gg_replay_frame(sim->replay, true);
}
