#include "base/server.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { MOST_CLIENTS = 32, LONGEST_HEAD = 1 << 15 };

typedef struct client {
    uv_tcp_t socket; /* first, so that a handle is its client */
    uv_write_t writing;
    uint32_t seat;
    bool has_asked;
    char *reply;
    size_t size;
    char head[LONGEST_HEAD + 1];
} client;

struct lfx_server {
    uv_loop_t loop;
    uv_tcp_t listener;
    uv_timer_t timer;
    bool has_timed_out;
    uint32_t next_seat;
    client *seats[MOST_CLIENTS];
};

static void on_closed(uv_handle_t *socket) {
    free(((client *)socket)->reply);
    free(socket);
}

static void hang_up(client *one) {
    if (!one || uv_is_closing((uv_handle_t *)one))
        return;
    ((lfx_server *)one->socket.loop->data)->seats[one->seat] = NULL;
    uv_close((uv_handle_t *)one, on_closed);
}

static void give_room(uv_handle_t *socket, size_t wanted, uv_buf_t *room) {
    client *one = (client *)socket;
    (void)wanted;
    *room = uv_buf_init(one->head + one->size, (unsigned)(LONGEST_HEAD - one->size));
}

static void on_read(uv_stream_t *socket, ssize_t count, const uv_buf_t *room) {
    client *one = (client *)socket;
    (void)room;
    if (count < 0) {
        hang_up(one);
        return;
    }
    one->size += (size_t)count;
    one->has_asked = one->size == LONGEST_HEAD || strstr(one->head, "\r\n\r\n");
    if (one->has_asked)
        uv_read_stop(socket);
}

/* With no seat free they are taken in turn, so that idle clients cannot keep a new one out. */
static void on_connection(uv_stream_t *listener, int status) {
    lfx_server *server = listener->loop->data;
    client *one = status == 0 ? calloc(1, sizeof *one) : NULL;
    if (!one)
        return;
    for (int tries = 0; tries < MOST_CLIENTS && server->seats[server->next_seat]; tries++)
        server->next_seat = (server->next_seat + 1) % MOST_CLIENTS;
    one->seat = server->next_seat;
    server->next_seat = (one->seat + 1) % MOST_CLIENTS;
    hang_up(server->seats[one->seat]);
    server->seats[one->seat] = one;
    uv_tcp_init(&server->loop, &one->socket);
    if (uv_accept(listener, (uv_stream_t *)one) != 0 ||
        uv_read_start((uv_stream_t *)one, give_room, on_read) != 0)
        hang_up(one);
}

lfx_server *lfx_server_start(int port, const char **problem) {
    lfx_server *server = calloc(1, sizeof *server);
    int status = server ? uv_loop_init(&server->loop) : UV_ENOMEM;
    if (status != 0) {
        free(server);
        *problem = uv_strerror(status);
        return NULL;
    }
#ifdef SIGPIPE
    (void)signal(SIGPIPE, SIG_IGN); /* a tab may close in the middle of its reply */
#endif
    server->loop.data = server;
    uv_timer_init(&server->loop, &server->timer);
    uv_tcp_init(&server->loop, &server->listener);
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", port, &address);
    status = uv_tcp_bind(&server->listener, (const struct sockaddr *)&address, 0);
    if (status == 0)
        status = uv_listen((uv_stream_t *)&server->listener, MOST_CLIENTS, on_connection);
    if (status == 0)
        return server;
    lfx_server_stop(server);
    *problem = uv_strerror(status);
    return NULL;
}

int lfx_server_port(const lfx_server *server) {
    struct sockaddr_in address = {0};
    int size = sizeof address;
    uv_tcp_getsockname(&server->listener, (struct sockaddr *)&address, &size);
    const unsigned char *big_endian = (const unsigned char *)&address.sin_port;
    return big_endian[0] << 8 | big_endian[1];
}

static client *first_to_answer(const lfx_server *server) {
    for (int seat = 0; seat < MOST_CLIENTS; seat++)
        if (server->seats[seat] && server->seats[seat]->has_asked)
            return server->seats[seat];
    return NULL;
}

static void on_timeout(uv_timer_t *timer) {
    ((lfx_server *)timer->loop->data)->has_timed_out = true;
    uv_stop(timer->loop);
}

bool lfx_server_next(lfx_server *server, double seconds, lfx_span *head) {
    server->has_timed_out = false;
    uv_update_time(&server->loop);
    uv_timer_start(&server->timer, on_timeout, (uint64_t)(seconds * 1000), 0);
    while (!first_to_answer(server) && !server->has_timed_out)
        uv_run(&server->loop, UV_RUN_ONCE);
    uv_timer_stop(&server->timer);
    const client *one = first_to_answer(server);
    if (one)
        *head = (lfx_span){one->head, one->size};
    return one != NULL;
}

static void on_written(uv_write_t *writing, int status) {
    (void)status;
    hang_up((client *)writing->handle);
}

void lfx_server_reply(lfx_server *server, lfx_span bytes) {
    client *one = first_to_answer(server);
    if (!one)
        return;
    one->has_asked = false;
    one->reply = malloc(bytes.size + 1);
    if (one->reply)
        memcpy(one->reply, bytes.data, bytes.size);
    uv_buf_t reply = uv_buf_init(one->reply, (unsigned)bytes.size);
    if (!one->reply || uv_write(&one->writing, (uv_stream_t *)one, &reply, 1, on_written) != 0)
        hang_up(one);
}

void lfx_server_stop(lfx_server *server) {
    for (int seat = 0; seat < MOST_CLIENTS; seat++)
        hang_up(server->seats[seat]);
    uv_close((uv_handle_t *)&server->listener, NULL);
    uv_close((uv_handle_t *)&server->timer, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    free(server);
}
