#include "process/wire.h"

#include <errno.h>
#include <stdint.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    int32_t kind, run;
    uint64_t size;
} header;

void gg_wire_pack(GString *stream, int kind, int run, const char *const *texts, const void *data, size_t size) {
    size_t start = stream->len;
    g_string_set_size(stream, start + sizeof(header));
    for (; texts && *texts; texts++)
        g_string_append_len(stream, *texts, (gssize)strlen(*texts) + 1);
    g_string_append_len(stream, data, (gssize)size);
    header head = {kind, run, stream->len - start - sizeof head};
    memcpy(stream->str + start, &head, sizeof head);
    g_string_append_c(stream, '\0');
}

bool gg_wire_unpack(const GString *stream, size_t *position, gg_wire_frame *frame) {
    header head;
    size_t left = stream->len - *position;
    if (left < sizeof head)
        return false;
    memcpy(&head, stream->str + *position, sizeof head);
    if (left - sizeof head <= head.size)
        return false;
    *frame = (gg_wire_frame){head.kind, head.run, stream->str + *position + sizeof head, head.size};
    *position += sizeof head + head.size + 1;
    return true;
}

bool gg_wire_send(int socket, GString *stream) {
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

bool gg_wire_receive(int socket, GString *stream) {
    char chunk[1 << 16];
    ssize_t count;
    do
        count = read(socket, chunk, sizeof chunk);
    while (count < 0 && errno == EINTR);
    g_string_append_len(stream, chunk, MAX(count, 0));
    return count > 0;
}
