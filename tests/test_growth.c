/* Studies that grow: which runs are reused, and what happens to earlier results and to the user's files. */
#include <signal.h>
#include <sys/stat.h>

#include "support/studies.h"

#define RUN(folder, ...) SUCCEED("run", "s.yaml", "--no-report", "-o", folder, ##__VA_ARGS__)

static void write_study(void) {
    scratch_file("s.yaml", TINY "compute: {jitter: 0.3}\nrepeats: 2\nsweep: {topology.kind: [ring, complete]}\n");
}

static ino_t inode_of(const char *name) {
    struct stat status = {0};
    CHECK(stat(in_scratch(name), &status) == 0);
    return status.st_ino;
}

TEST(more_repeats_values_and_variants_cost_only_the_new_runs) {
    write_study();
    RUN("r");
    ino_t trace = inode_of("r/runs/3/trace.csv");
    CHECK_CONTAINS(RUN("r", "--set", "repeats=3").err, "already holds 4 of these 6");
    CHECK(inode_of("r/runs/4/trace.csv") == trace);
    scratch_file("s.yaml", TINY "compute: {jitter: 0.3}\nrepeats: 3\nsweep: {topology.kind: [grid, complete, ring]}\n"
                                "variants: {new: {algorithm.kind: dgd}, old: {network.latency: 10ms}}");
    CHECK_CONTAINS(RUN("r").err, "already holds 6 of these 18");
    RUN("fresh");
    CHECK(same_files("r", "fresh"));
}

TEST(going_back_costs_nothing_and_leaves_the_larger_study_whole) {
    write_study();
    RUN("large");
    RUN("r");
    CHECK_CONTAINS(RUN("r", "--set", "repeats=1").err, "already holds 2 of these 2");
    RUN("small", "--set", "repeats=1");
    CHECK(same_files("r/runs", "small/runs") && same_files("r/previous/1/runs", "large/runs"));
    RUN("r", "--set", "network.loss=0.1");
    CHECK_CONTAINS(RUN("r").err, "already holds 4 of these 4");
    CHECK(same_files("r/runs", "large/runs") && same_files("r/summary.csv", "large/summary.csv"));
    CHECK(!strcmp(COMMAND("ls", "r/previous").out, "3\n"));
}

TEST(a_run_is_known_by_its_seed_and_not_by_its_repeat) {
    write_study();
    RUN("r", "--set", "repeats=4");
    /* Seeds 3 and 4 are reused. Seed 2 now comes first, and so needs a replay. */
    CHECK_CONTAINS(RUN("r", "--set", "repeats=4", "--set", "seed=2").err, "already holds 4 of these 8");
    RUN("fresh", "--set", "repeats=4", "--set", "seed=2");
    CHECK(same_files("r/runs", "fresh/runs"));
}

TEST(the_note_names_what_changed) {
    scratch_file("net.txt", "0 1\n1 2\n");
    scratch_file("s.yaml", "topology: {kind: file, path: net.txt}\nstop: {rounds: 2}");
    RUN("r");
    CHECK_CONTAINS(RUN("r", "--set", "network.latency=5ms").err,
                   "r: the settings changed (network.latency from 10ms to 5ms); the");
    scratch_file("net.txt", "0 1\n0 2\n");
    const char *notes = RUN("r", "--set", "network.latency=5ms").err;
    CHECK_CONTAINS(notes, "r: the input file net.txt changed; the");
    CHECK(!strstr(notes, "already holds"));
}

TEST(a_changed_plug_in_costs_only_its_own_runs) {
    trap_plugin("trap.so", NULL);
    scratch_file("s.yaml", TINY "variants: {mine: {problem.kind: midpoint, algorithm.kind: trap}, built-in: }");
    RUN("r", "--plugin", "trap.so");
    trap_plugin("trap.so", "-O1");
    const char *notes = RUN("r", "--plugin", "trap.so").err;
    CHECK_CONTAINS(notes, "the plug-in trap.so changed");
    CHECK_CONTAINS(notes, "already holds 1 of these 2");
}

TEST(files_that_swap_their_roles_make_other_runs) {
    COMMAND("mkdir", "a", "b");
    scratch_file("a/n.txt", "0 1\n1 2\n");
    scratch_file("b/n.txt", "0 1\n0 2\n");
    scratch_file("s.yaml", "topology: {kind: file}\nstop: {rounds: 2}\nsweep: {topology.path: [a/n.txt, b/n.txt]}");
    RUN("r");
    CHECK_CONTAINS(RUN("r", "--set", "sweep.topology.path=[b/n.txt, a/n.txt]").err, "already holds 2 of these 2");
    CHECK_CONTAINS(stored_text("r/runs/0/edges.csv"), "0,2");
}

/* Runs the command under a library that kills it at its nth renaming or deletion. Returns whether it was killed. */
static bool killed_at(int step, const char *option) {
    const char *command = BUILD_DIR "/gossipgrid";
    return COMMAND("env", TEXT("LD_PRELOAD=%s", in_scratch("kill.so")), TEXT("KILL_AT=%d", step), command, "run",
                   "s.yaml", "--no-report", "-j1", "-o", "r", "--set", "repeats=3", option)
               .status == 128 + SIGKILL;
}

TEST(a_kill_at_any_step_of_growing_loses_no_run) {
    if (SANITIZED) {
        skip_test("a sanitised program takes no preloaded library");
        return;
    }
    REQUIRE(COMMAND("cc", "-shared", "-fPIC", TEXT("%s/tests/plugins/kill.c", SOURCE_DIR), "-o", "kill.so").status ==
            0);
    write_study();
    for (const char *const *option = LIST("-j1", "--pack"); *option; option++) {
        COMMAND("rm", "-rf", "start", "fresh");
        RUN("start", *option);
        RUN("fresh", "--set", "repeats=3", *option);
        int step = 1;
        for (bool killed = true; killed; step++) {
            COMMAND("sh", "-c", "rm -rf r && cp -r start r");
            killed = killed_at(step, *option);
            const char *notes = RUN("r", "--set", "repeats=3", *option).err, *count = strstr(notes, "already holds ");
            CHECK_THAT(count && count[strlen("already holds ")] >= '4', "at step %d: %s", step, notes);
            bool packed = strcmp(*option, "--pack") == 0;
            CHECK_THAT((packed || same_files("r/runs", "fresh/runs")) &&
                           same_files("r/summary.csv", "fresh/summary.csv"),
                       "at step %d", step);
        }
        CHECK(step > 15);
    }
}

TEST(replace_deletes_only_what_we_wrote_and_nobody_changed) {
    write_study();
    SUCCEED("run", "s.yaml", "-o", "r");
    static const char *const own[] = {"r/notes.txt",     "r/figures/mine.svg", "r/figures/error_time.gp",
                                      "r/runs/list.txt", "r/runs/1/plot.py",   "r/runs/3/mine.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        scratch_file(own[i], "mine");
    scratch_file("r/runs/1/trace.csv", "edited");
    scratch_file("r/summary.csv", "edited");
    CHECK_CONTAINS(RUN("r", "--replace", "--set", "seed=9", "--set", "repeats=1").err, "r/previous/1 keeps files");
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        CHECK(!strcmp(stored_text(own[i]), "mine"));
    CHECK(!strcmp(
        COMMAND("sh", "-c", "find r/previous r/figures -type f | LC_ALL=C sort").out,
        "r/figures/error_time.gp\nr/figures/mine.svg\nr/previous/1/runs/1/trace.csv\nr/previous/1/summary.csv\n"));
    CHECK(!is_there("r/report.html") && !is_there("r/runs/3/result.json") && !is_there("r/runs/2"));
    CHECK(fact(json_file(in_scratch("r/runs/1/result.json")), "seed") == 9);
}

TEST(replace_keeps_a_folder_that_has_no_record_of_our_files) {
    const char *released = SOURCE_DIR "/tests/cases/format-1";
    COMMAND("cp", "-r", released, "r");
    scratch_file("r/runs/0/plot.py", "mine");
    scratch_file("s.yaml", TINY);
    RUN("r", "--replace");
    CHECK(is_there("r/runs/0/plot.py") && same_files("r/previous/1", released));
}

TEST(replace_follows_no_link_out_of_the_folder) {
    write_study();
    RUN("r");
    RUN("other");
    RUN("copy");
    COMMAND("sh", "-c", "rm -r r/runs/1 && ln -s \"$PWD/other/runs/1\" r/runs/1");
    RUN("r", "--replace", "--set", "seed=9");
    CHECK(same_files("other", "copy"));
}

TEST(an_edited_file_is_kept_when_it_is_written_again) {
    write_study();
    SUCCEED("run", "s.yaml", "-o", "r");
    const char *summary = stored_text("r/summary.csv");
    scratch_file("r/summary.csv", "edited");
    scratch_file("r/report.html", TEXT("%s<!-- edited -->", stored_text("r/report.html")));
    scratch_file("r/runs/2/policies.csv", "edited");
    CHECK_CONTAINS(SUCCEED("run", "s.yaml", "-o", "r", "--run", "2").err, "is kept as r/previous/summary-1.csv");
    for (const char *const *name = LIST("summary-1.csv", "report-1.html", "run-2/policies-1.csv"); *name; name++)
        CHECK_CONTAINS(stored_text(TEXT("r/previous/%s", *name)), "edited");
    CHECK(!strcmp(stored_text("r/summary.csv"), summary));
    CHECK(!strstr(SUCCEED("report", "r").err, "is kept"));
}

TEST(the_users_files_move_with_their_run) {
    write_study();
    RUN("r");
    scratch_file("r/runs/2/plot.py", "mine");
    RUN("r", "--set", "repeats=3");
    CHECK(is_there("r/runs/3/plot.py") && !is_there("r/previous"));
}
