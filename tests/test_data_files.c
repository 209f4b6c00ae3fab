/* From a data file to features: categories, missing values, and test files. */
#include "base/setup.h"
#include "problems/data/examples.h"
#include "scenario/yaml.h"
#include "support/support.h"

typedef struct {
    gg_data_file file;
} settings;

static const gg_key keys[] = {GG_DATA_FILE_KEYS(settings), {GG_DATA_FILE_KEY(settings, client, TEXT, NULL, "")}, {0}};

/* The rows as "features:label" with spaces between them, or the message. */
static const char *read_into(gg_examples *examples, const char *text, const char *options, const gg_examples *like) {
    gg_error *error = NEW(gg_error, 1);
    const char *yaml = TEXT("problem: {%s}", options), *all = "";
    const gg_node *root = gg_yaml_parse(test_arena, yaml, strlen(yaml), "test.yaml", scratch_folder(), error);
    gg_setup setup;
    settings given = {{scratch_file("d.csv", text)}};
    if (!gg_setup_open(&setup, gg_binding_new(test_arena, error), root, "problem", 1) ||
        !gg_setup_bind(&setup, keys, &given) || !gg_examples_read(&setup, &given.file, true, like, examples))
        return error->message;
    for (int r = 0; r < examples->rows; r++) {
        for (int k = 0; k < examples->features; k++)
            all = TEXT("%s%s%g", all, k ? "," : r ? " " : "", examples->by_row[r * examples->features + k]);
        all = TEXT("%s:%s", all, examples->label_words[r] ? examples->label_words[r] : TEXT("%g", examples->labels[r]));
    }
    return TEXT("[%s]", all);
}

static const char *rows_of(const char *text, const char *options) {
    return read_into(NEW(gg_examples, 1), text, options, NULL);
}

TEST(missing_values_are_dropped_or_filled) {
    const char *text = "x,plan,y\n1,b,0\n,b,1\n5,NA,1\n6,a,0\n8,b,\n";
    CHECK_CONTAINS(rows_of(text, ""), "d.csv:3: column 1 (x): the value is missing");
    CHECK_CONTAINS(rows_of(text, "missing: fill"), "[1,0,1:0 4,0,1:1 5,0,1:1 6,1,0:0]");
    CHECK_CONTAINS(rows_of(text, "missing: drop, categorical: plan"), "[1,0,0,1:0 5,1,0,0:1 6,0,1,0:0]");
    CHECK_CONTAINS(rows_of("a,x,\nb,y,1\na,y,2\nb,x,3\n", ""), "d.csv:1: column 3: the value is missing");
}

TEST(categories_become_one_hot_features) {
    CHECK_CONTAINS(rows_of("zip,y\n10,0\n20,1\n10,1\n", "categorical: zip"), "[1,0:0 0,1:1 1,0:1]");
    CHECK_CONTAINS(rows_of("class,cap\ne,x\np,b\ne,b\n", ""), "[0,1:e 1,0:p 1,0:e]");
    CHECK_CONTAINS(rows_of("e,x\np,b\ne,b\n", "label: 1"), "[0,1:e 1,0:p 1,0:e]");
    CHECK_CONTAINS(rows_of("gene,y\nAa,0\naa,1\naa,1\n", ""), "\"Aa\" and \"aa\" may be one category");
    CHECK_CONTAINS(rows_of("gene,y\nAa,0\naa,1\naa,1\n", "categorical: gene"), "[1,0:0 0,1:1 0,1:1]");
    CHECK_CONTAINS(rows_of("x,remark,y\n1,ok,0\n2,ok,1\n", ""), "holds only one word");
    CHECK_CONTAINS(rows_of("ann,1,0\nbo,2,1\n", ""), "[1:0 2:1]");
    CHECK_CONTAINS(rows_of("0,1,2,label\n.5,.2,.1,cat\n.3,.4,.6,dog\n", ""), "[0.5,0.2,0.1:cat 0.3,0.4,0.6:dog]");
}

TEST(a_test_file_gets_the_features_of_its_training_file) {
    gg_examples training = {0}, test;
    CHECK_CONTAINS(
        read_into(&training, "who,x,plan,y\n7,1,a,0\n7,3,b,1\n8,8,b,1\n", "client: who, missing: fill", NULL),
        "[1,1,0:0 3,0,1:1 8,0,1:1]");
    REQUIRE(training.clients && training.names);
    CHECK(strcmp(training.clients[2], "8") == 0 && strcmp(training.names[2], "plan=b") == 0);
    CHECK_CONTAINS(read_into(&test, "y,plan,x\n1,b,?\n0,c,2\n", "missing: fill", &training), "[4,0,1:1 2,0,0:0]");
    CHECK_CONTAINS(read_into(&test, "y,x\n1,2\n", "", &training), "column \"plan\" is missing");
    CHECK_CONTAINS(read_into(&training, "1 0:5 2:6\n", "", NULL), "[5,0,6:1]");
    CHECK_CONTAINS(read_into(&test, "2 1:7 3:9\n", "", &training), "[0,7,0:2]");
}
