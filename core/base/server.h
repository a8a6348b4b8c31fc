/* server.h: takes requests on the loopback address, and gives each one reply. It knows no more of
 * HTTP than where a request's head ends. */
#pragma once
#include "base/text.h"

typedef struct lfx_server lfx_server;

/* Listens on 127.0.0.1. With port 0 the system picks one. Returns NULL, and a static text in
 * `*problem`, if it cannot. From here on, writing to a closed pipe no longer ends the process. */
lfx_server *lfx_server_start(int port, const char **problem);

int lfx_server_port(const lfx_server *server);

/* Sends what earlier replies have left, and waits at most `seconds` for a request. A head that is
 * too long is cut short. It lasts until the reply, and comes again if there is none. */
bool lfx_server_next(lfx_server *server, double seconds, lfx_span *head);

/* Answers the request that lfx_server_next gave, and hangs up. The bytes are copied. */
void lfx_server_reply(lfx_server *server, lfx_span bytes);

void lfx_server_stop(lfx_server *server);
