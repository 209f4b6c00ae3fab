/* What every suite uses. Memory that these functions return lives until the test ends. */
#ifndef GG_TESTS_SUPPORT_H
#define GG_TESTS_SUPPORT_H

#include <CUnit/CUnit.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "model/model.h"

/* Defines a test of the suite that is named after its file. */
#define TEST(name)                                                   \
    static void name(void);                                          \
    __attribute__((constructor)) static void register_##name(void) { \
        register_test(__FILE__, #name, name);                        \
    }                                                                \
    static void name(void)
void register_test(const char *file, const char *name, void (*test)(void));

bool check_that(bool holds, const char *file, int line, const char *format, ...) GG_PRINTF(4);
bool check_near(double actual, double expected, double tolerance, const char *text, const char *file, int line);
bool check_contains(const char *text, const char *part, const char *file, int line);
_Noreturn void abandon_test(const char *file, int line, const char *text);
/* Counts the test as skipped, unless it fails. It should then return. */
void skip_test(const char *reason);

#define CHECK(condition) check_that(condition, __FILE__, __LINE__, "%s", #condition)
#define CHECK_THAT(condition, ...) check_that(condition, __FILE__, __LINE__, __VA_ARGS__)
/* Within tolerance x max(1, |expected|). */
#define CHECK_NEAR(actual, expected, tolerance) check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define CHECK_CONTAINS(text, part) check_contains(text, part, __FILE__, __LINE__)
#define REQUIRE(condition) ((condition) ? (void)CHECK(true) : abandon_test(__FILE__, __LINE__, #condition))

/* Sanitised builds run fewer seeds of the statistical tests, since the plain build has already run them all. */
#ifdef __SANITIZE_ADDRESS__
#define SANITIZED true
#else
#define SANITIZED false
#endif

extern gg_arena *test_arena;
#define TEXT(...) gg_arena_printf(test_arena, __VA_ARGS__)
#define NEW(type, count) GG_ARENA_NEW(test_arena, type, count)

/* The test's own folder, removed when it ends; and a file written there, by its absolute path. */
const char *scratch_folder(void);
const char *scratch_file(const char *name, const char *text);
const char *file_text(const char *path);
json_t *json_file(const char *path);
/* A path under the `shared` folder beside the checkout. NULL where that is absent, and the test counts as skipped. */
const char *shared_path(const char *relative);

/* The next four take a scenario's text, whose paths start from the scratch folder, and any KEY=VALUE overrides. */
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define MODEL_OF(...) model_of(LIST(__VA_ARGS__))
#define REFUSAL_OF(...) refusal_of(LIST(__VA_ARGS__))
#define RUN_OF(...) run_of(LIST(__VA_ARGS__))
#define FAILURE_OF(...) failure_of(LIST(__VA_ARGS__))

/* Abandons the test if the scenario is refused. */
gg_model *model_of(const char *const *scenario);
/* The message of bad input, or "(accepted)". */
const char *refusal_of(const char *const *scenario);

typedef struct test_run {
    json_t *facts; /* of result.json */
    json_t *files; /* name -> text */
    const char *notes;
} test_run;

/* Simulates in a child process. Abandons the test if the scenario is refused or the child dies. */
test_run run_of(const char *const *scenario);
/* The cause of a run that fails, or "(it ran)". */
const char *failure_of(const char *const *scenario);
/* The facts of `check`. */
json_t *description_of(gg_model *model);
const char *notes_of(const gg_model *model);

/* A number among facts; NaN for null. */
double fact(const json_t *facts, const char *name);
const char *status_of(test_run run);
const char *run_file(test_run run, const char *name);
/* The numbers in a JSON array, or in an array of arrays. */
gg_matrix json_matrix(const json_t *array);
/* The rows below a CSV's header, or one named column of them. Text and empty fields give NaN. */
gg_matrix csv_matrix(const char *csv);
gg_matrix csv_column(const char *csv, const char *name);

typedef struct test_command {
    int status; /* 128 + the signal, if one ended it */
    const char *out, *err;
} test_command;

/* Runs a program in the scratch folder, without a shell. */
#define COMMAND(...) command_of(LIST(__VA_ARGS__))
#define GOSSIPGRID(...) COMMAND((BUILD_DIR "/gossipgrid"), __VA_ARGS__)
test_command command_of(const char *const *arguments);

#endif
