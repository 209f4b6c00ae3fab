/* The public API, through the helper process. */
#include <pthread.h>
#include <simgrid/engine.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gossipgrid/attach.h"
#include "process/child.h"
#include "support/studies.h"

#define KEEP(object, release) gg_arena_keep(test_arena, object, (GDestroyNotify)(release))
/* A round takes 1 ms, the latency, and 1 ms for the message. */
#define TIMED "topology: {agents: 4}\nnetwork: {message_size: 1kB, bandwidth: 1MBps}\nstop: {error: none, rounds: 10}\n"

static gg_scenario *scenario_of(const char *yaml) {
    gg_scenario *scenario = KEEP(gg_scenario_parse(yaml, scratch_folder(), NULL), gg_scenario_free);
    REQUIRE(scenario);
    return scenario;
}

static gg_results *results_of(const gg_scenario *scenario, gg_options options) {
    gg_error error;
    gg_results *results = KEEP(gg_run(scenario, &options, &error), gg_results_free);
    if (!results)
        abandon_test(__FILE__, __LINE__, TEXT("%s", error.message));
    return results;
}

static gg_facts *facts_of(const gg_results *results, int run) {
    return KEEP(gg_results_of_run(results, run, NULL), gg_facts_free);
}

typedef struct {
    pid_t process;
    pthread_t thread;
    int strangers, samples[2], ended;
    gg_sample last[2];
} witness;

static bool see_sample(void *context, int run, const gg_sample *sample) {
    witness *seen = context;
    seen->strangers += getpid() != seen->process || !pthread_equal(pthread_self(), seen->thread);
    seen->samples[run]++;
    seen->last[run] = *sample;
    return true;
}

static bool see_end(void *context, int run, const char *status, const char *advice) {
    (void)run;
    ((witness *)context)->ended += strcmp(status, "limit") == 0 && !*advice;
    return true;
}

static int forks;

static void count_fork(void) {
    forks++;
}

TEST(a_study_runs_in_memory_with_callbacks_in_the_caller_and_no_fork) {
    gg_scenario *scenario = scenario_of(TIMED);
    CHECK(gg_scenario_set(scenario, "sweep.network.latency", "[10ms, 30ms]", NULL));
    witness seen = {getpid(), pthread_self()};
    pthread_atfork(count_fork, NULL, NULL);
    gg_results *results = results_of(scenario, (gg_options){.observer = {&seen, see_sample, see_end}});
    CHECK(forks == 0 && waitpid(-1, NULL, WNOHANG) < 0);
    CHECK(gg_results_count(results) == 2 && seen.ended == 2 && seen.strangers == 0);
    CHECK(!g_strcmp0(gg_results_setting(results, 1, "network.latency"), "30ms"));
    CHECK_NEAR(gg_facts_number(facts_of(results, 1), "time_s"), 0.32, 1e-9);
    size_t rows = 0;
    const double *errors = KEEP(gg_results_column(results, 1, "trace.csv", "error", &rows, NULL), gg_free);
    REQUIRE(errors && rows == (size_t)seen.samples[1] && rows > 10);
    CHECK(errors[rows - 1] == seen.last[1].error);
    CHECK(gg_facts_vector(facts_of(results, 0), "optimum", NULL, 0) == 18);

    gg_results *stored = results_of(scenario, (gg_options){.folder = in_scratch("r"), .no_report = true});
    results_of(scenario_of(TINY), (gg_options){.folder = in_scratch("r"), .no_report = true});
    CHECK(!g_strcmp0(KEEP(gg_results_file(stored, 0, "trace.csv", NULL), gg_free),
                     KEEP(gg_results_file(results, 0, "trace.csv", NULL), gg_free)));
}

static void *time_with_latency(void *latency) {
    gg_scenario *scenario = gg_scenario_parse(TIMED, NULL, NULL);
    gg_scenario_set(scenario, "network.latency", latency, NULL);
    gg_results *results = gg_run(scenario, NULL, NULL);
    gg_facts *facts = gg_results_of_run(results, 0, NULL);
    double time_s = gg_facts_number(facts, "time_s");
    gg_facts_free(facts);
    gg_results_free(results);
    gg_scenario_free(scenario);
    return g_memdup2(&time_s, sizeof time_s);
}

TEST(threads_run_scenarios_side_by_side) {
    GThread *threads[3];
    for (int i = 0; i < 3; i++)
        threads[i] = g_thread_new("study", time_with_latency, TEXT("%dms", 10 * i + 8));
    for (int i = 0; i < 3; i++)
        CHECK_NEAR(*(double *)KEEP(g_thread_join(threads[i]), g_free), 0.1 * (i + 1), 1e-9);
}

static bool stop_at_once(void *calls, int run, const gg_sample *sample) {
    (void)run, (void)sample;
    ++*(int *)calls;
    return false;
}

TEST(a_callback_cancels_an_endless_run) {
    int calls = 0;
    gg_results *results =
        results_of(scenario_of("stop: {error: none, rounds: 1e12}"), (gg_options){.observer = {&calls, stop_at_once}});
    CHECK(calls == 1 && gg_results_count(results) == 1 && !gg_results_have_run(results, 0));
}

static bool misuse(void *plugin, GString *answer) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    gg_error error;
    const char *texts[] = {"a: [", "network: {loss: 2}", "network: {kind: platform, platform: bad.xml}",
                           TINY "problem: {kind: midpoint}\nalgorithm: {kind: trap, action: abort}"};
    if (chdir(scratch_folder()) != 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        gg_scenario *scenario = gg_scenario_parse(texts[i], NULL, &error);
        gg_results *results =
            scenario && gg_scenario_add_plugin(scenario, plugin, &error) ? gg_run(scenario, NULL, &error) : NULL;
        gg_facts *facts = gg_results_of_run(results, 0, NULL);
        g_string_append_printf(answer, "[%d] %s\n", error.code, facts ? gg_facts_text(facts, "status") : error.message);
        gg_facts_free(facts);
        gg_results_free(results);
        gg_scenario_free(scenario);
    }
    return !gg_run(NULL, NULL, &error) && !gg_report(NULL, &error) && !gg_results_open("absent", NULL);
}

TEST(bad_input_and_crashes_are_returned_and_never_printed) {
    scratch_file("bad.xml", "<platform><nonsense/></platform>");
    scratch_file("gate", "");
    g_autoptr(GString) answer = g_string_new(NULL);
    g_autoptr(GString) printed = g_string_new(NULL);
    CHECK(gg_child_ask(misuse, (void *)trap_plugin("trap.so", NULL), answer, printed));
    CHECK_THAT(printed->len == 0, "printed %s", printed->str);
    CHECK(occurrences(answer->str, "[2] ") == 3);
    CHECK_CONTAINS(answer->str, "scenario:1:17: loss is 2");
    CHECK_CONTAINS(answer->str, "[0] failed");
}

TEST(check_and_export_work_through_the_helper) {
    gg_scenario *scenario = scenario_of(TINY "repeats: 2");
    gg_facts *facts = KEEP(gg_check(scenario, NULL, NULL), gg_facts_free);
    CHECK(gg_facts_number(facts, "agents") == 4 && gg_facts_number(facts, "runs") == 2);
    CHECK(isnan(gg_facts_number(facts, "absent")));
    CHECK(gg_export(scenario, &(gg_options){.folder = in_scratch("x")}, NULL) && is_there("x/platform.xml"));
}

TEST(a_stored_folder_of_format_1_still_opens) {
    COMMAND("cp", "-r", TEXT("%s/tests/cases/format-1", SOURCE_DIR), "old");
    gg_results *results = KEEP(gg_results_open(in_scratch("old"), NULL), gg_results_free);
    CHECK(gg_results_count(results) == 2 && !g_strcmp0(gg_results_setting(results, 1, "network.latency"), "30ms"));
    CHECK_NEAR(gg_facts_number(facts_of(results, 1), "time_s"), 3 * 0.032, 1e-9);
    CHECK_CONTAINS(KEEP(gg_results_summary(results, 0, NULL), gg_free), "30ms");
    CHECK(gg_report(&(gg_options){.folder = in_scratch("old")}, NULL) && is_there("old/report.html"));
    const char *stored = file_text(SOURCE_DIR "/tests/cases/format-1/summary.csv"),
               *rebuilt = stored_text("old/summary.csv");
    const gg_matrix before = csv_matrix(stored), after = csv_matrix(rebuilt);
    REQUIRE(before.rows == after.rows && strncmp(stored, rebuilt, strcspn(stored, "\n") + 1) == 0);
    for (int i = 0; i < before.rows * before.columns; i++)
        CHECK(before.values[i] == after.values[i] || (isnan(before.values[i]) && isnan(after.values[i])));
}

TEST(the_library_exports_only_gg_names) {
    const char *symbols = COMMAND("nm", "-D", "--defined-only", TEXT("%s/libgossipgrid.so", BUILD_DIR)).out;
    CHECK_CONTAINS(symbols, " gg_run\n");
    CHECK_CONTAINS(symbols, " gg_agent_gradient\n");
    CHECK(occurrences(symbols, " gg_") == occurrences(symbols, "\n") && !strstr(symbols, "gg_model_build"));
}

static bool attach_to_own_engine(void *platform, GString *answer) {
    int count = 4;
    simgrid_init(&count, (char *[]){"mine", "--cfg=network/model:CM02", "--cfg=network/crosstraffic:0",
                                    "--log=root.thresh:error", NULL});
    simgrid_load_platform(platform);
    gg_error error;
    gg_scenario *scenario = gg_scenario_parse(TIMED, NULL, NULL);
    gg_scenario_set(scenario, "topology.agents", "2", NULL);
    if (gg_attach(scenario, &(gg_attach_options){.hosts = LIST("nowhere"), .host_count = 1}, &error) ||
        !strstr(error.message, "nowhere"))
        return false;
    gg_attachment *attachment = gg_attach(scenario, NULL, &error);
    gg_scenario_free(scenario);
    if (gg_attachment_ended(attachment))
        return false;
    simgrid_run();
    bool ended = gg_attachment_ended(attachment);
    gg_results *results = gg_detach(attachment);
    g_string_append(answer, KEEP(gg_results_file(results, 0, "result.json", NULL), gg_free));
    gg_results_free(results);
    return ended;
}

TEST(agents_attach_to_the_callers_engine) {
    const char *platform = scratch_file(
        "p.xml",
        "<?xml version='1.0'?><!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>\n"
        "<platform version='4.1'><zone id='z' routing='Full'><host id='a' speed='1Gf'/><host id='b' speed='1Gf'/>"
        "<link id='l' bandwidth='1MBps' latency='5ms' sharing_policy='FATPIPE'/>"
        "<route src='a' dst='b'><link_ctn id='l'/></route></zone></platform>\n");
    g_autoptr(GString) answer = g_string_new(NULL);
    REQUIRE(gg_child_ask(attach_to_own_engine, (void *)platform, answer, NULL));
    CHECK_NEAR(fact(json_of_text(answer->str), "time_s"), 10 * 0.007, 1e-9);
    CHECK_CONTAINS(answer->str, "\"network_model\": \"CM02\"");
}
