#include "study/sink.h"

void gg_sink_emit(gg_sink *sink, gg_notice kind, int run, const char *const *texts, const void *data, size_t size) {
    g_autoptr(GString) stream = texts ? g_string_new(NULL) : NULL;
    gg_wire_frame frame = {(int)kind, run, data, size};
    if (texts) {
        gg_wire_pack(stream, (int)kind, run, texts, data, size);
        gg_wire_unpack(stream, &(size_t){0}, &frame);
    }
    if (!sink->take(sink->context, &frame))
        sink->cancelled = true;
}

void gg_sink_note(gg_sink *sink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gg_sink_emit(sink, GG_NOTICE_NOTE, GG_NO_RUN, NULL, note, strlen(note));
}

void gg_sink_answer(gg_sink *sink, const json_t *answer) {
    g_autofree char *text = json_dumps(answer, JSON_COMPACT);
    gg_sink_emit(sink, GG_NOTICE_ANSWER, GG_NO_RUN, NULL, text, strlen(text));
}

void gg_sink_notes(gg_sink *sink, GString *lines) {
    g_auto(GStrv) notes = g_strsplit(lines->str, "\n", -1);
    for (char **note = notes; *note; note++)
        if (**note)
            gg_sink_note(sink, "%s", *note);
    g_string_truncate(lines, 0);
}

bool gg_sink_progress(gg_sink *sink, gg_progress progress) {
    gg_sink_emit(sink, GG_NOTICE_PROGRESS, GG_NO_RUN, NULL, &progress, sizeof progress);
    return !sink->cancelled;
}
