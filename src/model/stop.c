/* The `stop` section: the target and the limits, and their defaults. */
#include <math.h>

#include "base/units.h"
#include "model/measures.h"
#include "model/stages.h"

/* The default target of sampled gradients, as a share of the starting error. It does not follow the noise, or noisier
 * cells of a study would get easier targets. */
static const double SAMPLED_TARGET = 0.01;
/* The default length of a run that has no optimum and was given no target. */
enum { ROUNDS_WITHOUT_OPTIMUM = 1000 };

/* Error 1e-6 is the default only where no other target is given, and where exact gradients can reach it. */
static void choose_default_target(gg_model *model, gg_setup *setup) {
    const gg_problem *problem = &model->problem;
    gg_stop *stop = &model->stop;
    const bool has_other = isfinite(stop->relative_error) || isfinite(stop->distance) || stop->measure_index >= 0;
    const bool is_sampled = problem->traits & GG_PROBLEM_SAMPLED, has_optimum = gg_problem_has_optimum(problem);
    if (gg_setup_given(setup, "error") || (!has_other && !is_sampled && has_optimum))
        return;
    stop->error = INFINITY;
    gg_setup_resolve(setup, "error", "none");
    if (!has_other && has_optimum && !gg_setup_given(setup, "relative_error")) {
        stop->relative_error = problem->relative_target > 0 ? problem->relative_target : SAMPLED_TARGET;
        gg_setup_resolve(setup, "relative_error", "%s", gg_number_text(stop->relative_error).text);
    }
}

/* A run with a target has no fixed limit: observe/limit.c ends it. */
static void choose_default_limit(gg_model *model) {
    gg_stop *stop = &model->stop;
    if (stop->rounds != GG_INT_AUTO)
        return;
    stop->has_default_limit = isinf(stop->time);
    stop->rounds = !stop->has_default_limit || gg_stop_has_target(stop) ? GG_INT_NONE
                   : gg_problem_has_optimum(&model->problem)            ? GG_DEFAULT_ROUNDS
                                                                        : ROUNDS_WITHOUT_OPTIMUM;
}

bool gg_stop_read(gg_model *model, gg_setup *setup) {
    gg_stop *stop = &model->stop;
    if (!gg_setup_bind(setup, gg_stop_keys, stop) || !gg_measures_read_target(model, setup))
        return false;
    choose_default_target(model, setup);
    choose_default_limit(model);
    /* The margin keeps rounding from raising 0.28 of 25 agents to 8. */
    stop->quorum_agents =
        isnan(stop->quorum) ? model->agents / 2 + 1 : MAX((int)ceil(stop->quorum * model->agents - 1e-9), 1);
    return gg_stop_has_target(stop) || isfinite(stop->time) || stop->rounds != GG_INT_NONE ||
           gg_setup_reject(setup, NULL, "every condition in stop is none, so the run would never end");
}

/* A start that rounding cannot tell from the optimum meets every target. */
static void note_idle_start(const gg_model *model, gg_setup *setup) {
    const gg_problem *problem = &model->problem;
    if (!gg_problem_has_optimum(problem))
        return;
    const double gap = problem->kind->gap(problem->data, 0, problem->start);
    if (gap <= fmax(isfinite(model->stop.error) ? model->stop.error : 0, 1e-20 * fabs(model->optimum.cost)))
        gg_setup_note(setup,
                      "the problem starts at its optimum, or within stop.error of it, so the agents have nothing "
                      "to learn and their times say nothing about the network");
}

bool gg_stop_check(const gg_model *model, gg_setup *setup) {
    const gg_stop *stop = &model->stop;
    note_idle_start(model, setup);
    if (model->fault_plan.last_s >= stop->time)
        gg_setup_note(setup, "stop.time is not after the last scripted fault event, before which no run converges");
    return stop->rounds != GG_INT_NONE || stop->has_default_limit || isfinite(stop->time) ||
           gg_model_can_settle(model) ||
           gg_setup_reject(setup, "rounds",
                           "with shrinking steps, unending random faults, state profiles or no optimum a stall "
                           "cannot be recognised, so the run might never end; set stop.rounds or stop.time");
}
