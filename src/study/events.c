#include "study/events.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    int32_t type, run;
    uint64_t size;
} header;

void gg_event_pack(GString *stream, gg_event_type type, int run, const char *const *texts, const void *data,
                   size_t size) {
    size_t start = stream->len;
    g_string_set_size(stream, start + sizeof(header));
    for (; texts && *texts; texts++)
        g_string_append_len(stream, *texts, (gssize)strlen(*texts) + 1);
    g_string_append_len(stream, data, (gssize)size);
    header head = {(int32_t)type, run, stream->len - start - sizeof head};
    memcpy(stream->str + start, &head, sizeof head);
    g_string_append_c(stream, '\0');
}

bool gg_event_unpack(const GString *stream, size_t *position, gg_event *event) {
    header head;
    size_t left = stream->len - *position;
    if (left < sizeof head)
        return false;
    memcpy(&head, stream->str + *position, sizeof head);
    if (left - sizeof head <= head.size)
        return false;
    *event = (gg_event){(gg_event_type)head.type, head.run, stream->str + *position + sizeof head, head.size};
    *position += sizeof head + head.size + 1;
    return true;
}

bool gg_stream_send(int socket, GString *stream) {
    size_t sent = 0, length = stream->len;
    while (sent < length) {
        ssize_t count = send(socket, stream->str + sent, length - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            break;
        sent += (size_t)MAX(count, 0);
    }
    g_string_truncate(stream, 0);
    return sent == length;
}

bool gg_stream_receive(int socket, GString *stream) {
    char chunk[1 << 16];
    ssize_t count;
    do
        count = read(socket, chunk, sizeof chunk);
    while (count < 0 && errno == EINTR);
    g_string_append_len(stream, chunk, MAX(count, 0));
    return count > 0;
}

void gg_sink_emit(gg_sink *sink, gg_event_type type, int run, const char *const *texts, const void *data, size_t size) {
    g_autoptr(GString) stream = texts ? g_string_new(NULL) : NULL;
    gg_event event = {type, run, data, size};
    if (texts) {
        gg_event_pack(stream, type, run, texts, data, size);
        gg_event_unpack(stream, &(size_t){0}, &event);
    }
    if (!sink->take(sink->context, &event))
        sink->cancelled = true;
}

void gg_sink_note(gg_sink *sink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gg_sink_emit(sink, GG_EVENT_NOTE, GG_NO_RUN, NULL, note, strlen(note));
}

void gg_sink_progress(gg_sink *sink, gg_progress progress) {
    gg_sink_emit(sink, GG_EVENT_PROGRESS, GG_NO_RUN, NULL, &progress, sizeof progress);
}
