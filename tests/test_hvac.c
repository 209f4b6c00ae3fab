/* The building, its mean-field model, and the trial of the controllers. */
#include <lapacke.h>

#include "problems/hvac/building.h"
#include "support/support.h"

static const char HVAC[] = "problem: {kind: hvac}\n";
static const char UNTRAINED[] = "problem: {kind: hvac}\nalgorithm: {node_weight: 1e300}\nstop: {rounds: 1}\n";

TEST(default_settings_come_close_to_the_centralised_optimum) {
    const test_run run = RUN_OF(HVAC);
    CHECK(strcmp(status_of(run), "converged") == 0);
    CHECK(fact(run.facts, "agents") == 4 && fact(run.facts, "target_c") == 22);
    CHECK(fact(run.facts, "building_cost") <= 4.47);
    CHECK_NEAR(fact(run.facts, "building_cost"), 4.4538, 2e-5);
    const double expected[] = {0.2997, -0.8903, -0.8903, -2.1079, -0.9682, -0.9682};
    const gg_matrix optimum = json_matrix(json_object_get(run.facts, "optimum"));
    for (int i = 0; i < GG_ROOM_POLICY; i++)
        CHECK_NEAR(optimum.values[i], expected[i], 1e-4);
}

TEST(sampled_gradients_come_close_too) {
    const test_run run = RUN_OF(HVAC, "problem.gradient=reinforce", SANITIZED ? "stop.rounds=3" : "stop.rounds=1500");
    CHECK_THAT(fact(run.facts, "building_cost") <= (SANITIZED ? 441 : 4.47), "%g", fact(run.facts, "building_cost"));
}

TEST(the_uncontrolled_building_has_its_known_cost) {
    CHECK_NEAR(fact(RUN_OF(UNTRAINED).facts, "building_cost"), 441.60537730243675, 1e-10);
    const test_run block = RUN_OF(UNTRAINED, "problem.walls=[[0, 1], [0, 2], [1, 3], [2, 3]]");
    CHECK_NEAR(fact(block.facts, "building_cost"), 441.60537730243675, 1e-10);
}

/* The mean temperature follows the outdoor one, so a range of variance 12 adds that much in each of four rooms. */
TEST(a_range_or_a_list_of_temperatures_is_averaged_over) {
    CHECK_NEAR(fact(RUN_OF(UNTRAINED, "problem.outdoor=[24, 36]").facts, "building_cost"), 441.6053773 + 48, 1e-8);
    CHECK_NEAR(fact(RUN_OF(UNTRAINED, "problem.outdoor=[27, 30, 33]").facts, "building_cost"), 441.6053773 + 24, 1e-8);
}

/* One room settles at 8 + 3 / 2 degrees above the target, and keeps 1 - 0.1 x 2 of its noise each step. */
TEST(the_constants_are_settings) {
    const test_run run =
        RUN_OF(UNTRAINED, "problem.rooms=1", "problem.loads=3", "problem.outdoor_conductance=2", "problem.step=10s",
               "problem.capacity=100", "problem.noise=5", "problem.target=20", "problem.outdoor=28");
    CHECK_NEAR(fact(run.facts, "building_cost"), 9.5 * 9.5 + 0.025 / (1 - 0.64), 1e-10);
}

/* Against dense algebra: the mean solves (I - F) x = c, and the covariance solves (I - F x F) vec X = vec W. */
TEST(the_long_run_cost_of_unequal_policies_is_exact) {
    enum { N = 3 };
    const double loads[N] = {1, 5, 0}, outdoor = 7;
    const double policies[N][GG_ROOM_POLICY] = {
        {0.2, 9, -0.5, -1, -0.8, -0.9}, {-0.3, 9, -1, -2, -1, -0.2}, {0.5, 9, 0, -1.5, -0.6, -1}};
    const gg_building building = {N, 2, (const int[]){0, 1, 1, 2}, loads, 2, 0.2, 1.5, 0.7, 0.3, 0.1};
    const double laplacian[N][N] = {{1, -1, 0}, {-1, 2, -1}, {0, -1, 1}};
    double K[N][N], F[N][N], bias[N], mean[N], system[N][N], big[N * N][N * N], X[N * N];
    for (int i = 0; i < N; i++) {
        const double *p = policies[i];
        bias[i] = p[2] * (loads[i] - 2) + p[4] * outdoor + p[5] * 2;
        mean[i] = 0.2 * (1.5 * outdoor + loads[i] + bias[i]);
        for (int j = 0; j < N; j++) {
            K[i][j] = (i == j) * p[0] + (p[3] - p[0]) / N;
            F[i][j] = (i == j) * (1 - 0.2 * 1.5) + 0.2 * (K[i][j] - 0.7 * laplacian[i][j]);
            system[i][j] = (i == j) - F[i][j];
            X[i * N + j] = (i == j) * 0.3;
        }
    }
    for (int a = 0; a < N * N; a++)
        for (int b = 0; b < N * N; b++)
            big[a][b] = (a == b) - F[a / N][b / N] * F[a % N][b % N];
    lapack_int pivots[N * N];
    REQUIRE(LAPACKE_dgesv(LAPACK_ROW_MAJOR, N, 1, (double *)system, N, pivots, mean, 1) == 0);
    REQUIRE(LAPACKE_dgesv(LAPACK_ROW_MAJOR, N * N, 1, (double *)big, N * N, pivots, X, 1) == 0);
    double expected = 0;
    for (int i = 0; i < N; i++) {
        double u = bias[i] + K[i][0] * mean[0] + K[i][1] * mean[1] + K[i][2] * mean[2];
        expected += mean[i] * mean[i] + X[i * N + i] + 0.1 * u * u;
        for (int a = 0; a < N * N; a++)
            expected += 0.1 * K[i][a / N] * X[a] * K[i][a % N];
    }
    CHECK_NEAR(gg_building_cost(&building, (const double *)policies, outdoor, 0), expected, 1e-10);
    const double runaway[N][GG_ROOM_POLICY] = {{0, 0, 0, 2}, {0, 0, 0, 2}, {0, 0, 0, 2}};
    CHECK(isinf(gg_building_cost(&building, (const double *)runaway, outdoor, 0)));
}

/* A ring's modes keep 0.7 - 0.6 (1 - cos) of themselves each step. */
TEST(a_large_building_has_the_noise_of_its_modes) {
    for (int rooms = 250; rooms <= 1000; rooms *= 4) {
        double expected = 0;
        for (int k = 0; k < rooms; k++)
            expected += 0.009375 / (1 - pow(0.1 + 0.6 * cos(2 * M_PI * k / rooms), 2));
        const test_run run = RUN_OF(UNTRAINED, TEXT("problem.rooms=%d", rooms), "problem.loads=-8");
        CHECK_NEAR(fact(run.facts, "building_cost"), expected, rooms <= 256 ? 1e-9 : 0.01);
        CHECK(csv_matrix(run_file(run, "building.csv")).columns == 3 + 16);
    }
}

/* Inputs that cost nothing cancel the weather and the loads, and leave the noise of modes 0, 0.2, 0.2 and -0.4. */
TEST(a_building_that_starts_settled_has_a_cost) {
    CHECK_NEAR(fact(RUN_OF(HVAC, "problem.input_cost=0").facts, "building_cost"), 0.009375 * (1 + 2 / 0.96 + 1 / 0.84),
               1e-4);
}

TEST(any_number_of_rooms_learns) {
    for (const int *rooms = (const int[]){1, 2, 3, 9, 0}; *rooms; rooms++) {
        const test_run run = RUN_OF(HVAC, TEXT("topology.agents=%d", *rooms), "stop.rounds=2000");
        CHECK_THAT(fact(run.facts, "building_cost") < 1.3 * *rooms, "%d rooms cost %g", *rooms,
                   fact(run.facts, "building_cost"));
    }
}

TEST(each_stage_meets_the_weather) {
    const test_run run = RUN_OF(HVAC, "problem.weather=30", "problem.stages=[0, 5, 1e9]", "stop.rounds=1000");
    const char *csv = run_file(run, "building.csv");
    CHECK(g_str_has_prefix(csv, "round,time_h,outdoor_c,room_0,room_1,room_2,room_3\n0,0,30,30,30,30,30\n"));
    const gg_matrix table = csv_matrix(csv);
    const int rows = table.rows / 3;
    const double rounds[] = {0, 5, 1000};
    double warmth[3] = {0};
    for (int row = 0; row < table.rows; row++) {
        const double *cells = table.values + row * table.columns;
        REQUIRE(cells[0] == rounds[row / rows] && cells[2] == 30);
        CHECK_NEAR(cells[1], 24.0 * (row % rows) / (rows - 1), 1e-12);
        warmth[row / rows] += (cells[3] + cells[4] + cells[5] + cells[6]) / (4 * rows);
    }
    CHECK_NEAR(warmth[0], 32.5, 1e-3);
    CHECK(warmth[1] < warmth[0]);
    CHECK_NEAR(warmth[2], 22.11, 2e-3);
    /* The first step, 8 degrees too warm with inputs of about 27, is spread over the day's 1440. */
    CHECK_NEAR(fact(run.facts, "weather_cost"), fact(run.facts, "building_cost") + 4 * (64 + 7.3 - 1.1) / 1440, 3e-3);
}

TEST(rooms_that_trained_on_a_range_ride_out_the_default_day) {
    const gg_matrix table =
        csv_matrix(run_file(RUN_OF(HVAC, "problem.outdoor=[22, 34]", "problem.stages=1e9"), "building.csv"));
    double hottest = 0, worst = 0;
    for (int row = 5; row < table.rows; row++) {
        hottest = fmax(hottest, table.values[row * table.columns + 2]);
        for (int room = 0; room < 4; room++)
            worst = fmax(worst, fabs(table.values[row * table.columns + 3 + room] - 22));
    }
    CHECK(hottest == 34 && worst < 0.7);
}

TEST(real_weather_files_work_as_they_stand) {
    const char *july = shared_path("data/weather/nyc_lga_2013_july.csv");
    if (!july)
        return;
    const test_run month = RUN_OF(HVAC, TEXT("problem.weather=%s", july));
    CHECK(fact(month.facts, "weather_hours") == 31 * 24 - 1);
    CHECK(csv_matrix(run_file(month, "building.csv")).rows <= 4 * 802);
    const char *week = shared_path("data/weather/nyc_lga_2013_heatwave_week.csv");
    CHECK(fact(description_of(MODEL_OF(HVAC, TEXT("problem.weather=%s", week))), "weather_hours") == 7 * 24 - 1);
}

TEST(gaps_in_the_weather_are_told) {
    scratch_file("gap.csv", "time_h,temp\n0,20\n1,21\n2,\n9,25\n");
    const char *notes = notes_of(MODEL_OF(HVAC, "problem.weather=gap.csv"));
    CHECK_CONTAINS(notes, "no temperature in 1 of its rows");
    CHECK_CONTAINS(notes, "a gap of 8 hours");
}

TEST(impossible_buildings_are_refused) {
    CHECK_CONTAINS(REFUSAL_OF(HVAC, "problem.rooms=3", "topology.agents=5"), "5");
    CHECK_CONTAINS(REFUSAL_OF(HVAC, "problem.rooms=3", "problem.loads=[1, 2]"), "2 entries, but there are 3 rooms");
    CHECK_CONTAINS(REFUSAL_OF(HVAC, "problem.rooms=3", "problem.walls=[[0, 3]]"), "rooms 0 to 2");
    CHECK_CONTAINS(REFUSAL_OF(HVAC, "problem.walls=[[0, 1], [1, 0]]"), "repeats the wall");
    CHECK_CONTAINS(REFUSAL_OF(HVAC, "problem.step=600s"), "set step below 79.2s");
    CHECK_CONTAINS(REFUSAL_OF(HVAC, "problem.outdoor=86"), "at most 60");
    CHECK_CONTAINS(REFUSAL_OF(HVAC, "problem.weather=86"), "at most 60");
    CHECK_CONTAINS(REFUSAL_OF(HVAC, "problem.weather=absent.csv"), "there is no file");
    CHECK_CONTAINS(REFUSAL_OF(HVAC, "problem.stages=[5, 5]"), "must rise");
    CHECK_CONTAINS(REFUSAL_OF(HVAC, "problem.step=1us"), "the limit");
}
