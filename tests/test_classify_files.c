/* The files that softmax and mlp read: IDX, .npy, tables and LIBSVM. */
#include "problems/classify/classifier.h"
#include "support/support.h"

#define BYTES(literal) (literal), sizeof(literal) - 1

static void write_bytes(const char *name, const char *bytes, size_t length) {
    REQUIRE(g_file_set_contents(TEXT("%s/%s", scratch_folder(), name), bytes, (gssize)length, NULL));
}

/* Version 1 of the format, as numpy.save writes it. */
static void write_npy(const char *name, const char *type, const char *order, const char *shape, const char *data,
                      size_t length) {
    g_autoptr(GString) file = g_string_new_len(BYTES("\x93NUMPY\x01\x00\x76\x00"));
    g_string_append_printf(file, "%-117s\n",
                           TEXT("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", type, order, shape));
    g_string_append_len(file, data, (gssize)length);
    write_bytes(name, file->str, file->len);
}

static const char *scenario(const char *keys) {
    return TEXT("{topology: {agents: 1}, algorithm: {kind: gossip, step: 0.1}, problem: {kind: mlp, %s}}", keys);
}

/* The model sees two rows, of the classes 1 and 0, whose features are shift + scale x (1, ..., 6) and (7, ..., 12). */
static void check_rows(const char *keys, double scale, double shift) {
    const gg_classifier *classifier = MODEL_OF(scenario(keys))->problem.data;
    const gg_selection rows = {classifier->train.from, (const int[]){0, 1}, 2};
    double seen[12];
    float seen_single[12];
    REQUIRE(classifier->features == 6 && classifier->train.count == 2);
    gg_classifier_gather(classifier, rows, 6, seen);
    gg_classifier_gather_single(classifier, rows, 6, seen_single);
    for (int k = 0; k < 12; k++)
        CHECK_THAT(fabs(seen[k] - shift - scale * (k + 1)) < 1e-14 && fabs(seen_single[k] - seen[k]) < 1e-6,
                   "with %s, entry %d is %g", keys, k, seen[k]);
    CHECK_THAT(gg_selection_class(rows, 0) == 1 && gg_selection_class(rows, 1) == 0, "the classes with %s", keys);
}

static void write_idx_pair(void) {
    write_bytes("images", BYTES("\0\0\x08\x03\0\0\0\2\0\0\0\2\0\0\0\3\1\2\3\4\5\6\7\10\11\12\13\14"));
    write_bytes("labels", BYTES("\0\0\x08\x01\0\0\0\2\12\11"));
}

TEST(idx_bytes_are_scaled_whether_or_not_the_file_is_compressed) {
    write_idx_pair();
    check_rows("path: images, labels: labels", 1.0 / 255, 0);
    check_rows("path: images, labels: labels, scale: 2", 2, 0);
    REQUIRE(COMMAND("gzip", "images", "labels").status == 0);
    check_rows("path: images.gz, labels: labels.gz", 1.0 / 255, 0);
    write_bytes("shorts",
                BYTES("\0\0\x0B\x02\0\0\0\2\0\0\0\6\xFF\xFE\xFF\xFF\0\0\0\1\0\2\0\3\0\4\0\5\0\6\0\7\0\10\0\11"));
    check_rows("path: shorts, labels: labels.gz", 1, -3);
}

/* The data of the first two arrays are as NumPy 1.24 wrote them. */
TEST(npy_arrays_are_read_in_either_order_and_any_number_type) {
    write_npy("y.npy", "<i8", "False", "2,", BYTES("\1\0\0\0\0\0\0\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"));
    write_npy("x.npy", "|u1", "True", "2, 2, 3", BYTES("\x01\x07\x04\n\x02\x08\x05\x0b\x03\t\x06\x0c"));
    check_rows("path: x.npy, labels: y.npy", 1.0 / 255, 0);
    CHECK_CONTAINS(notes_of(MODEL_OF(scenario("path: x.npy, labels: y.npy"))), "taken for pixels");
    write_npy("x.npy", "<f2", "False", "2, 2, 3", BYTES("\0\xba\0\xb8\0\xb4\0\0\0004\0008\0:\0<\0=\0>\0?\0@"));
    check_rows("path: x.npy, labels: y.npy", 0.25, -1);
    write_npy("x.npy", "|u1", "False", "2, 6", BYTES("\1\2\3\4\5\6\7\10\11\12\13\14"));
    check_rows("path: x.npy, labels: y.npy", 1, 0);
    write_npy("y.npy", ">f4", "False", "2, 2", BYTES("\0\0\0\0\x3F\x80\0\0\x3F\x80\0\0\0\0\0\0"));
    check_rows("path: x.npy, labels: y.npy", 1, 0);
}

TEST(tables_and_libsvm_give_the_same_rows_with_labels_inside_or_beside_them) {
    scratch_file("inside.csv", "a,b,c,label,d,e,f\n1,2,3,Oak,4,5,6\n7,8,9,elm,10,11,12\n");
    check_rows("path: inside.csv", 1, 0);
    scratch_file("rows.svm", "10 1:1 2:2 3:3 4:4 5:5 6:6\n9 1:7 2:8 3:9 4:10 5:11 6:12\n");
    check_rows("path: rows.svm", 1, 0);
    scratch_file("bare.csv", "1,2,3,4,5,6\n7,8,9,10,11,12\n");
    for (const char *const *labels = LIST("10\n9\n", "tree\noak\nelm\n", "oak\nelm\n", ",y\n0,2\n1,1\n", "0\n1\n0\n",
                                          "label,seen\noak,a\nelm,b\n");
         *labels; labels++) {
        scratch_file("beside.txt", *labels);
        check_rows("path: bare.csv, labels: beside.txt", 1, 0);
    }
}

TEST(labels_that_look_alike_get_a_note) {
    scratch_file("trees.csv", "height,label\n1,oak\n2,elm\n3,oak.\n");
    CHECK_CONTAINS(notes_of(MODEL_OF(scenario("path: trees.csv"))), "\"oak\" and \"oak.\" look alike");
}

TEST(a_test_file_gets_the_classes_and_columns_of_the_training_file) {
    scratch_file("train.svm", "1 1:1\n2 3:1\n3 2:1\n");
    scratch_file("test.svm", "3 2:5\n");
    const gg_classifier *classifier = MODEL_OF(scenario("path: train.svm, test_path: test.svm"))->problem.data;
    double row[3];
    gg_classifier_gather(classifier, classifier->test, 3, row);
    CHECK(row[0] == 0 && row[1] == 5 && row[2] == 0 && gg_selection_class(classifier->test, 0) == 2);
    scratch_file("test.svm", "0 2:5\n");
    CHECK_CONTAINS(notes_of(MODEL_OF(scenario("path: train.svm, test_path: test.svm"))), "no training row has");
}

static void check_refusal(const char *keys, const char *reason) {
    CHECK_CONTAINS(REFUSAL_OF(scenario(keys)), reason);
}

TEST(files_that_do_not_fit_are_refused_with_the_cause) {
    write_idx_pair();
    check_refusal("path: images", "name the file of its labels in problem.labels");
    check_refusal("path: images, labels: images", "6 numbers for each row");
    check_refusal("path: images, labels: labels, test_path: labels, test_labels: labels", "has 1 features");
    check_refusal("path: images, labels: labels, test_path: images, test: 0.5", "remove one");
    write_bytes("bad", BYTES("\0\0\x08\x01\0\0\0\3\1\2\3"));
    check_refusal("path: images, labels: bad", "has 3 labels");
    write_bytes("bad", BYTES("\0\0\x08\x01\0\0\0\3\1\2"));
    check_refusal("path: images, labels: bad", "announces 3 bytes of data, but 2 follow");
    write_bytes("bad", BYTES("\0\0\x08\x01\0\0\0\2\1\1"));
    check_refusal("path: images, labels: bad", "needs two classes");
    write_bytes("bad", BYTES("\0\0\x08\x02\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"));
    check_refusal("path: bad, labels: labels", "4294967295 rows");
    write_bytes("bad", BYTES("PK\3\4\0\0"));
    check_refusal("path: bad, labels: labels", ".npz");
    write_npy("bad", "<U1", "False", "2,", BYTES("a\0\0\0b\0\0\0"));
    check_refusal("path: images, labels: bad", "holds text");
    write_npy("bad", ">f4", "False", "2, 1", BYTES("\0\0\0\0\x7F\xC0\0\0"));
    check_refusal("path: bad, labels: labels", "entry [1, 0] is not a finite number");
    g_autoptr(GString) prices = g_string_new("size,price\n");
    for (int r = 0; r < 30; r++)
        g_string_append_printf(prices, "%d,%d.5\n", r, r);
    scratch_file("prices.csv", prices->str);
    check_refusal("path: prices.csv", "hardly classes");
}
