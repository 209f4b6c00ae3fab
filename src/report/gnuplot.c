#include "report/gnuplot.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"

typedef struct {
    gg_arena *arena;
    const char *program, *folder;
    GArray *files;
    GString *notes;
} batch;

static const char *path_of(const batch *job, const gg_figure *figure, const char *ending) {
    return gg_arena_printf(job->arena, "%s/%s.%s", job->folder, figure->name, ending);
}

static void add_file(const batch *job, const gg_figure *figure, const char *ending, const char *bytes, size_t length) {
    gg_new_file file = {gg_arena_printf(job->arena, "%s.%s", figure->name, ending), bytes, length};
    g_array_append_val(job->files, file);
}

/* Reads one of the figure's files and removes it. NULL if there is none. */
static const char *take(const batch *job, const gg_figure *figure, const char *ending, size_t *length) {
    const char *path = path_of(job, figure, ending);
    char *bytes = NULL;
    g_file_get_contents(path, &bytes, length, NULL);
    g_unlink(path);
    return gg_arena_keep(job->arena, bytes, g_free);
}

/* Returns 0 after noting why it could not start. */
static GPid start(const batch *job, const gg_figure *figure, const char *script) {
    g_autoptr(GError) problem = NULL;
    GPid process = 0;
    /* The second pass draws the narrow figure that the page shows on a phone. */
    char *file = gg_arena_printf(job->arena, "%s.gp", figure->name);
    char *arguments[] = {
        (char *)job->program, "--default-settings", file, "-e", "reset; narrow = 1; formats = 'svg'", file, NULL};
    int log = open(path_of(job, figure, "log"), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (!g_file_set_contents_full(path_of(job, figure, "csv"), figure->data->str, -1, 0, 0600, &problem) ||
        !g_file_set_contents_full(path_of(job, figure, "gp"), script, -1, 0, 0600, &problem) ||
        !g_spawn_async_with_fds(job->folder, arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &process, -1, log,
                                log, &problem))
        g_string_append_printf(job->notes, "figures/%s was not drawn: %s\n", figure->name, problem->message);
    if (log >= 0)
        close(log);
    return process;
}

static void finish(const batch *job, gg_figure *figure, GPid process) {
    int status = 0;
    while (process && waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    size_t svg_length = 0, pdf_length = 0;
    g_unlink(path_of(job, figure, "csv"));
    g_unlink(path_of(job, figure, "gp"));
    const char *svg = take(job, figure, "svg", &svg_length), *pdf = take(job, figure, "pdf", &pdf_length);
    const char *narrow = take(job, figure, "narrow.svg", NULL);
    const char *log = take(job, figure, "log", NULL);
    /* gnuplot does not notice a full disk. */
    bool whole = svg && narrow && pdf && strstr(svg, "</svg>") && strstr(narrow, "</svg>") &&
                 memmem(pdf, pdf_length, "%%EOF", 5);
    if (process && status == 0 && whole) {
        figure->svg = svg;
        figure->narrow_svg = narrow;
        add_file(job, figure, "svg", svg, svg_length);
        add_file(job, figure, "pdf", pdf, pdf_length);
    } else if (process) {
        const char *said = g_strstrip(gg_arena_printf(job->arena, "%s", log ? log : "")), *last = strrchr(said, '\n');
        g_string_append_printf(job->notes, "figures/%s was not drawn (it takes gnuplot 5.4 or later, with cairo): %s\n",
                               figure->name, gg_printable(job->arena, last ? last + 1 : said));
    }
}

bool gg_gallery_draw(gg_gallery *gallery, int jobs, GArray *files, GString *notes, gg_error *error) {
    g_autofree char *program = g_find_program_in_path("gnuplot");
    g_autoptr(GError) problem = NULL;
    g_autofree char *folder = program ? g_dir_make_tmp("gossipgrid-XXXXXX", &problem) : NULL;
    if (problem)
        return gg_fail(error, GG_FAILURE, "cannot draw the figures: %s", problem->message);
    batch job = {gallery->arena, program, folder, files, notes};
    gg_figure **figures = (gg_figure **)gallery->figures->pdata;
    int count = (int)gallery->figures->len, finished = 0;
    GPid *processes = GG_ARENA_NEW(gallery->arena, GPid, count);
    for (int i = 0; i < count; i++) {
        const char *script = gg_figure_script(gallery->arena, figures[i]);
        add_file(&job, figures[i], "csv", figures[i]->data->str, figures[i]->data->len);
        add_file(&job, figures[i], "gp", script, strlen(script));
        if (!program)
            continue;
        for (; i - finished >= MAX(jobs, 1); finished++)
            finish(&job, figures[finished], processes[finished]);
        processes[i] = start(&job, figures[i], script);
    }
    for (; program && finished < count; finished++)
        finish(&job, figures[finished], processes[finished]);
    if (folder)
        g_rmdir(folder);
    if (!program && count)
        g_string_append(notes,
                        "gnuplot is not installed, so figures/ has only data and scripts; install it (on Debian: "
                        "apt install gnuplot-nox) and run `gossipgrid report` on this folder\n");
    return true;
}
