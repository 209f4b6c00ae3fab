/* problem.kind: hvac. The rooms learn on a mean-field model of their building, and are judged on the building itself.
 *
 * The model has the state (temperature - target, outdoor - target, load), and spreads the walls evenly over all pairs
 * of rooms. */
#include <math.h>
#include <string.h>

#include "base/compressed.h"
#include "base/inputs.h"
#include "base/limits.h"
#include "base/units.h"
#include "problems/hvac/trial.h"
#include "problems/lqr/reinforce.h"

enum { MOST_STAGES = 16, DEFAULT_ROOMS = 4 };
static const double MOST_TRIAL_STEPS = 1e8, MOST_TRIAL_ROOM_STEPS = 1e10;

/* The uncontrolled building is so costly that one round removes 99% of its gap. This share of that gap is about 2% of
 * the optimal cost. */
static const double SAMPLED_TARGET = 3e-4;

typedef struct {
    gg_gradient_settings gradients;
    int64_t rooms;
    gg_matrix walls, loads, outdoor, stages;
    double target, input_cost, step, capacity, outdoor_conductance, wall_conductance, noise, discount, heterogeneity;
    const gg_node *weather;
    const char *weather_column;
    int weather_unit, weather_dates;
} settings;

#define WEATHER_BOUNDS .min = GG_COLDEST_C, .max = GG_HOTTEST_C

static const gg_key keys[] = {
    {GG_KEY(settings, rooms, INT, NULL, "One per agent; as many as there are loads, or 4, unless the topology says."),
     .min = 1, .max = GG_MAX_AGENTS},
    {GG_KEY(settings, walls, MATRIX, NULL,
            "The pairs of rooms that share a wall; unless set, a ring of rooms, which for 4 is a 2 x 2 block."),
     .max = GG_MAX_AGENTS},
    {GG_KEY(settings, loads, MATRIX, NULL, "The heat given off in each room; unless set, 1, 2, 3, 4, 1, 2, ..."),
     .min = -1e9, .max = 1e9, .flags = GG_PER_AGENT},
    {GG_KEY(
         settings, outdoor, MATRIX, "30",
         "The outdoor temperature in training, in °C: a number, a range [low, high], or a longer list to draw from."),
     WEATHER_BOUNDS},
    {GG_KEY(settings, target, REAL, "22", "The temperature that the rooms should have, in °C."), WEATHER_BOUNDS},
    {GG_KEY(settings, input_cost, REAL, "0.01", "A room pays (temperature - target)² plus this times its input²."),
     .max = 1e9},
    {GG_KEY(settings, step, TIME, "60s", "The time between two decisions."), .flags = GG_ABOVE_MIN},
    {GG_KEY(settings, capacity, REAL, "200", "A room's heat capacity: the load-seconds that warm it by one degree."),
     .flags = GG_ABOVE_MIN},
    {GG_KEY(settings, outdoor_conductance, REAL, "1", "The heat flow per degree between a room and outdoors."),
     .flags = GG_ABOVE_MIN},
    {GG_KEY(settings, wall_conductance, REAL, "1", "The heat flow per degree through a wall."), .max = 1e9},
    {GG_KEY(settings, noise, REAL, "2.5", "A step adds noise of deviation this x sqrt(step) / capacity to each room."),
     .max = 1e9},
    {GG_KEY(settings, discount, REAL, "0.99", "The discount g."), .max = 1, .flags = GG_ABOVE_MIN | GG_BELOW_MAX},
    {GG_KEY(settings, heterogeneity, REAL, "0",
            "In training, each room's scales on comfort and input are uniform within 1 ± this."),
     .max = 1, .flags = GG_BELOW_MAX},
    {GG_KEY(settings, weather, NODE, "daily",
            "What the controllers meet after training: daily (a day between 22 and 34 °C), a fixed temperature, or a "
            "file of times and temperatures (a table, or EnergyPlus weather).")},
    {GG_KEY(settings, weather_column, TEXT, NULL, "The header of the table's temperatures, where that is in doubt.")},
    {GG_KEY(settings, weather_unit, CHOICE, "auto", "The table's unit; auto reads the header, and else takes Celsius."),
     .choices = "auto|celsius|fahrenheit|kelvin"},
    {GG_KEY(settings, weather_dates, CHOICE, "auto", "How to read the table's dates, if they are like 01/02/2024."),
     .choices = "auto|day-first|month-first"},
    {GG_KEY(settings, stages, MATRIX, NULL,
            "The rounds whose controllers meet the weather, besides the last; unless set, 0, 10 and 100."),
     .max = 1e15},
    GG_GRADIENT_KEYS,
    {0}};

typedef struct {
    gg_learner learner;
    gg_building building;
    gg_trial trial;
    double outdoor_mean, outdoor_variance; /* in training, from the target */
    const double *wanted_rounds;
    int wanted_count, wanted_done;
    gg_stage stages[MOST_STAGES + 1];
    int stage_count;
    double round; /* of the latest sample */
} hvac;

static int count_of(gg_matrix matrix) {
    return matrix.rows * matrix.columns;
}

static double mean_of(const double *values, int count, double *variance) {
    double offset = 0;
    *variance = 0;
    for (int i = 0; i < count; i++)
        offset += (values[i] - values[0]) / count;
    for (int i = 0; i < count; i++)
        *variance += pow(values[i] - values[0] - offset, 2) / count;
    return values[0] + offset;
}

/* Two rows of rooms face each other, even numbers on one side, and are joined at both ends. */
static void build_ring(gg_setup *setup, gg_building *building) {
    const int n = building->rooms;
    int *walls = GG_NEW(setup, int, 2 * n);
    building->walls = walls;
    building->wall_count = n > 2 ? n : n - 1;
    for (int w = 0; w < building->wall_count; w++) {
        walls[2 * w] = MAX(w - 1, 0);
        walls[2 * w + 1] = MIN(w + 1, n - 1);
    }
}

static bool read_walls(gg_setup *setup, gg_matrix given, gg_building *building) {
    if (given.columns != 2)
        return gg_setup_reject(setup, "walls", "walls has rows of %d; give pairs of rooms, such as [[0, 1], [1, 2]]",
                               given.columns);
    int *walls = GG_NEW(setup, int, 2 * given.rows);
    gint64 *codes = GG_NEW(setup, gint64, given.rows);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (int w = 0; w < given.rows; w++) {
        const int i = walls[2 * w] = (int)given.values[2 * w], j = walls[2 * w + 1] = (int)given.values[2 * w + 1];
        if (i != given.values[2 * w] || j != given.values[2 * w + 1] || i == j || MAX(i, j) >= building->rooms)
            return gg_setup_reject(setup, "walls", "row %d of walls is [%s, %s]; expected two of the rooms 0 to %d",
                                   w + 1, gg_number_text(given.values[2 * w]).text,
                                   gg_number_text(given.values[2 * w + 1]).text, building->rooms - 1);
        codes[w] = (gint64)MIN(i, j) * building->rooms + MAX(i, j);
        if (!g_hash_table_add(seen, &codes[w]))
            return gg_setup_reject(setup, "walls", "row %d of walls repeats the wall between rooms %d and %d", w + 1, i,
                                   j);
    }
    building->walls = walls;
    building->wall_count = given.rows;
    return true;
}

/* Heat only ever evens out, so an uncontrolled building that runs away is an artefact of too long a step. */
static bool check_step(gg_setup *setup, const settings *given, const gg_building *building) {
    const double decay = gg_building_fastest_decay(building);
    if (decay < 2)
        return true;
    g_autofree double *uncontrolled = g_new0(double, (size_t)building->rooms *GG_ROOM_POLICY);
    return isfinite(gg_building_cost(building, uncontrolled, 0, 0)) ||
           gg_setup_reject(setup, gg_setup_given(setup, "step") ? "step" : "walls",
                           "in a step of %s more heat would pass the walls than the rooms hold, and the building would "
                           "oscillate by itself; set step below %s, or raise capacity",
                           gg_quantity_text(given->step, GG_KEY_TIME).text,
                           gg_quantity_text(1.98 * given->step / decay, GG_KEY_TIME).text);
}

static bool read_building(gg_setup *setup, const settings *given, int rooms, gg_building *building) {
    const int load_count = count_of(given->loads);
    if (given->rooms && given->rooms != rooms)
        return gg_setup_reject(setup, "rooms", "rooms is %d, but the topology has %d agents; each room is one agent",
                               (int)given->rooms, rooms);
    if (load_count > 1 && load_count != rooms)
        return gg_setup_reject(setup, "loads", "loads has %d entries, but there are %d rooms", load_count, rooms);
    double *loads = GG_NEW(setup, double, rooms), variance;
    for (int i = 0; i < rooms; i++)
        loads[i] = load_count ? given->loads.values[i % load_count] : 1 + i % DEFAULT_ROOMS;
    *building = (gg_building){.rooms = rooms,
                              .loads = loads,
                              .mean_load = mean_of(loads, rooms, &variance),
                              .rate = given->step / given->capacity,
                              .outdoor_conductance = given->outdoor_conductance,
                              .wall_conductance = given->wall_conductance,
                              .noise_variance = given->step * pow(given->noise / given->capacity, 2),
                              .input_cost = given->input_cost};
    if (!given->walls.values)
        build_ring(setup, building);
    else if (!read_walls(setup, given->walls, building))
        return false;
    return check_step(setup, given, building);
}

static bool read_outdoor(gg_setup *setup, const settings *given, hvac *self) {
    const int count = count_of(given->outdoor);
    if (given->outdoor.rows > 1 && given->outdoor.columns > 1)
        return gg_setup_reject(setup, "outdoor",
                               "outdoor is a table of %d columns; give a number or a list, and a table of times and "
                               "temperatures as weather",
                               given->outdoor.columns);
    self->outdoor_mean = mean_of(given->outdoor.values, count, &self->outdoor_variance) - given->target;
    if (count == 2)
        self->outdoor_variance /= 3; /* uniform between the two */
    if (self->outdoor_mean == 0 && self->outdoor_variance == 0)
        gg_setup_note(setup, "problem.outdoor equals the target, so the rooms learn nothing about the weather");
    double load_variance;
    mean_of(self->building.loads, self->building.rooms, &load_variance);
    if (self->outdoor_mean != 0 && self->outdoor_variance == 0 && self->building.mean_load != 0 && load_variance == 0)
        gg_setup_note(setup, "with one outdoor temperature and equal loads, training cannot tell the two apart, so "
                             "weather_cost depends on the path that learning took; give problem.outdoor a range");
    return true;
}

static gg_lqr_system mean_field_model(gg_setup *setup, const settings *given, const hvac *self) {
    enum { X = GG_ROOM_TEMPERATURE, OUT = GG_ROOM_OUTDOOR, LOAD = GG_ROOM_LOAD, D = GG_ROOM_STATES };
    struct matrices {
        double A[D][D], A_mean[D][D], B[D], Q[D][D], zero[D][D], R, noise[D][D], own[D][D], common[D][D], mean[D];
    } *m = GG_NEW(setup, struct matrices, 1);
    const gg_building *b = &self->building;
    /* The mean of the walls' Laplacian over the patterns that sum to zero. */
    const double mixing = b->rooms > 1 ? 2.0 * b->wall_count / (b->rooms - 1) : 0;
    m->A_mean[X][X] = b->rate * b->wall_conductance * mixing;
    m->A[X][OUT] = b->rate * b->outdoor_conductance;
    m->A[X][X] = 1 - m->A[X][OUT] - m->A_mean[X][X];
    m->A[X][LOAD] = m->B[X] = b->rate;
    m->A[OUT][OUT] = m->A[LOAD][LOAD] = m->Q[X][X] = m->own[X][X] = 1;
    m->R = b->input_cost;
    m->noise[X][X] = b->noise_variance;
    m->common[OUT][OUT] = self->outdoor_variance;
    m->mean[X] = m->mean[OUT] = self->outdoor_mean;
    m->mean[LOAD] = mean_of(b->loads, b->rooms, &m->own[LOAD][LOAD]);
    return (gg_lqr_system){.agents = b->rooms,
                           .states = D,
                           .inputs = 1,
                           .discount = given->discount,
                           .A = (double *)m->A,
                           .B = m->B,
                           .A_mean = (double *)m->A_mean,
                           .Q = (double *)m->Q,
                           .Q_mean = (double *)m->zero,
                           .R = &m->R,
                           .noise_cov = (double *)m->noise,
                           .initial_cov = (double *)m->own,
                           .initial_mean = m->mean,
                           .common_cov = (double *)m->common,
                           .scales = gg_lqr_draw_scales(setup, b->rooms, given->heterogeneity)};
}

/* A day from midnight that is warmest at 15:00. */
static gg_weather synthetic_day(gg_setup *setup, double mean_c, double swing_c) {
    enum { INTERVALS = 288 };
    gg_weather weather = {INTERVALS + 1, GG_NEW(setup, gg_reading, INTERVALS + 1), .span_s = 24 * 3600};
    for (int k = 0; k <= INTERVALS; k++) {
        const double hour = 24.0 * k / INTERVALS;
        weather.readings[k] = (gg_reading){3600 * hour, mean_c + swing_c * cos(2 * M_PI * (hour - 15) / 24)};
    }
    return weather;
}

static const void *parse_weather_file(gg_setup *setup, const char *path, const void *format) {
    gg_weather *weather = GG_NEW(setup, gg_weather, 1);
    size_t length;
    g_autofree char *text = gg_file_read_unpacked(path, GG_MAX_FILE_BYTES, &length, setup->binding->error);
    return text && gg_weather_parse(setup, path, text, length, *(const gg_weather_format *)format, weather) ? weather
                                                                                                            : NULL;
}

static bool read_weather_file(gg_setup *setup, const settings *given, gg_weather *weather) {
    static const gg_key file_key = {.name = "weather", .type = GG_KEY_PATH};
    static const char *const format_keys[] = {"weather_column", "weather_unit", "weather_dates", NULL};
    const gg_weather_format format = {given->weather_column, given->weather_unit, given->weather_dates};
    const char *path;
    if (!gg_setup_read(setup, given->weather, &file_key, &path))
        return false;
    const gg_weather *shared = gg_input_read(setup, path, format_keys, parse_weather_file, &format);
    if (!shared)
        return false;
    *weather = *shared;
    if (weather->missing > 0)
        gg_setup_note(setup, "%s has no temperature in %d of its rows; they are left out", given->weather->text,
                      weather->missing);
    if (weather->longest_gap_s > fmax(3 * 3600, 3 * weather->shortest_gap_s))
        gg_setup_note(setup, "%s has a gap of %s hours, which is bridged by a straight line", given->weather->text,
                      gg_number_text(round(weather->longest_gap_s / 3600)).text);
    return true;
}

static bool read_weather(gg_setup *setup, const settings *given, gg_weather *weather) {
    static const gg_key fixed_key = {.name = "weather", .type = GG_KEY_REAL, WEATHER_BOUNDS};
    const bool daily = gg_node_is(given->weather, "daily");
    double fixed_c = 0;
    if (!daily && (given->weather->kind != GG_NODE_SCALAR || !gg_number_parse(given->weather->text, &fixed_c)))
        return read_weather_file(setup, given, weather);
    gg_setup_unused(setup, "weather_column");
    gg_setup_unused(setup, "weather_unit");
    gg_setup_unused(setup, "weather_dates");
    *weather = daily ? synthetic_day(setup, 28, 6) : synthetic_day(setup, fixed_c, 0);
    return daily || gg_setup_read(setup, given->weather, &fixed_key, &fixed_c);
}

static bool plan_trial(gg_setup *setup, const settings *given, hvac *self) {
    static const double default_rounds[] = {0, 10, 100};
    gg_trial *trial = &self->trial;
    *trial = (gg_trial){&self->building, .target_c = given->target, .step_s = given->step};
    if (!read_weather(setup, given, &trial->weather))
        return false;
    const double span_s = trial->weather.span_s;
    const double steps = fmax(1, floor(span_s / given->step + 1e-9));
    const double most = fmin(MOST_TRIAL_STEPS, MOST_TRIAL_ROOM_STEPS / self->building.rooms);
    if (steps > most)
        return gg_setup_reject(setup, gg_setup_given(setup, "weather") ? "weather" : "step",
                               "the weather spans %.0f days, or %.0f steps; the limit for this building is %.0f steps",
                               span_s / 86400, steps, most);
    trial->steps = (int)steps;

    self->wanted_rounds = given->stages.values ? given->stages.values : default_rounds;
    self->wanted_count = given->stages.values ? count_of(given->stages) : (int)G_N_ELEMENTS(default_rounds);
    if (self->wanted_count > MOST_STAGES)
        return gg_setup_reject(setup, "stages", "stages has %d rounds; the limit is %d", self->wanted_count,
                               MOST_STAGES);
    for (int k = 1; k < self->wanted_count; k++)
        if (self->wanted_rounds[k] <= self->wanted_rounds[k - 1])
            return gg_setup_reject(setup, "stages", "stages must rise, as in [0, 10, 100]");
    const size_t numbers = (size_t)self->building.rooms * GG_ROOM_POLICY;
    if (!gg_setup_affords(setup, (self->wanted_count + 1.0) * (double)numbers * sizeof(double)))
        return false;
    for (int k = 0; k <= self->wanted_count; k++)
        self->stages[k].policies = GG_NEW(setup, double, numbers);
    return true;
}

static int implied_agents(const void *pointer) {
    const settings *given = pointer;
    if (given->rooms || count_of(given->loads) > 1)
        return given->rooms ? (int)given->rooms : count_of(given->loads);
    int highest = given->walls.values ? 0 : DEFAULT_ROOMS - 1;
    for (int end = 0; given->walls.values && end < count_of(given->walls); end++)
        highest = MAX(highest, (int)given->walls.values[end]);
    return highest + 1;
}

static bool setup_problem(gg_setup *setup, void *pointer, gg_problem *problem) {
    static const char *const names[GG_ROOM_POLICY] = {"M_room", "M_outdoor", "M_load", "N_room", "N_outdoor", "N_load"};
    const settings *given = pointer;
    hvac *self = GG_NEW(setup, hvac, 1);
    if (!read_building(setup, given, problem->agents, &self->building) || !read_outdoor(setup, given, self) ||
        !plan_trial(setup, given, self))
        return false;
    const gg_lqr_system system = mean_field_model(setup, given, self);
    if (!gg_learner_init(setup, &system, &given->gradients, &self->learner, problem))
        return false;
    self->trial.seed = problem->noise_seed;
    problem->names = names;
    problem->relative_target = SAMPLED_TARGET;
    return true;
}

static void keep_stage(hvac *self, const double *const *points) {
    gg_stage *stage = &self->stages[self->stage_count++];
    stage->round = floor(self->round);
    for (int i = 0; i < self->building.rooms; i++)
        memcpy(stage->policies + (size_t)i * GG_ROOM_POLICY, points[i], GG_ROOM_POLICY * sizeof(double));
}

/* A stage is taken at the first row of the trace that has reached its round. */
static void observe(void *data, const gg_sample *sample, const double *const *points) {
    hvac *self = data;
    const int done = self->wanted_done;
    self->round = sample->round;
    while (self->wanted_done < self->wanted_count && self->wanted_rounds[self->wanted_done] <= sample->round)
        self->wanted_done++;
    if (self->wanted_done > done)
        keep_stage(self, points);
}

static void describe(void *data, gg_output *output) {
    const hvac *self = data;
    gg_output_number(output, "target_c", self->trial.target_c);
    gg_output_number(output, "weather_hours", self->trial.steps * self->trial.step_s / 3600);
}

static void report(void *data, const double *const *points, gg_output *output) {
    hvac *self = data;
    while (self->stage_count > 0 && self->stages[self->stage_count - 1].round >= floor(self->round))
        self->stage_count--;
    keep_stage(self, points);
    const double *policies = self->stages[self->stage_count - 1].policies;
    describe(data, output);
    const double cost = gg_building_cost(&self->building, policies, self->outdoor_mean, self->outdoor_variance);
    gg_output_number(output, "building_cost", cost);
    if (self->building.rooms > GG_EXACT_ROOMS && self->building.noise_variance > 0)
        gg_output_flag(output, "building_cost_is_estimate", true);
    gg_output_flag(output, "building_unstable", isinf(cost));
    gg_output_number(output, "weather_cost", gg_trial_run(&self->trial, self->stages, self->stage_count, output));
}

const gg_problem_kind gg_problem_hvac = {
    .name = "hvac",
    .summary = "Rooms learn to hold a building's temperature, and are tried on the true building and on weather",
    .keys = keys,
    .settings_size = sizeof(settings),
    .implied_agents = implied_agents,
    .setup = setup_problem,
    .gradient = gg_learner_gradient,
    .curvature = gg_learner_curvature,
    .optimum = gg_lqr_optimum,
    .gap = gg_lqr_gap,
    .feasible = gg_lqr_feasible,
    .project = gg_lqr_project,
    .joint_step = gg_learner_joint_step,
    .observe = observe,
    .describe = describe,
    .report = report,
};
