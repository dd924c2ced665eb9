"""The real Caddy, with the real Caddyfile, in front of replicas on loopback."""

import json
import socket
import socketserver
import struct
import threading
from contextlib import contextmanager

from tests.faults.processes import wait_for
from tests.tools import require

HEADER, A_RECORD, THE_NAME_ASKED = 12, 1, 0xC00C


@contextmanager
def dns_for(compose):
    """As Docker's does, it gives the address of each running replica of a service."""

    class Answer(socketserver.BaseRequestHandler):
        def handle(self):
            query, channel = self.request
            question = query[HEADER : query.index(0, HEADER) + 5]
            service = question[1 : 1 + question[0]].decode()
            wanted = int.from_bytes(question[-4:-2]) == A_RECORD
            hosts = [socket.inet_aton(each.host) for each in compose.of(service) if wanted]
            head = query[:2] + struct.pack("!5H", 0x8580, 1, len(hosts), 0, 0)
            record = struct.pack("!HHHIH", THE_NAME_ASKED, A_RECORD, 1, 0, 4)
            reply = head + question + b"".join(record + host for host in hosts)
            channel.sendto(reply, self.client_address)

    with socketserver.UDPServer(("127.0.0.1", 0), Answer) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def start_caddy(compose, dns):
    """Gives the certificate of the authority that Caddy makes for localhost."""
    require("caddy"), require("wget")
    caddy = compose.place(compose.container("caddy"))
    caddy.container.environment["XDG_DATA_HOME"] = "/data"  # as in its image
    *command, caddyfile = caddy.container.command
    config = json.loads(compose.output(caddy, ["caddy", "adapt", "--config", caddyfile]))

    # It would listen on every interface, take port 80, and ask the machine's own DNS.
    config["admin"] |= {"listen": f"{caddy.host}:2019", "origins": [f"{caddy.host}:2019"]}
    (server,) = config["apps"]["http"]["servers"].values()
    server["listen"] = [f"127.0.0.1{port}" for port in server["listen"]]
    server["automatic_https"] = {"disable_redirects": True}
    for route in server["routes"][0]["handle"][0]["routes"]:
        route["handle"][0]["dynamic_upstreams"]["resolver"] = {"addresses": [dns]}

    data = caddy.container.mounts["/data"]
    (data / "local.json").write_text(json.dumps(config))
    caddy.container.command = [*command, "/data/local.json"]
    compose.wait_until_healthy([compose.start(caddy)])
    wait_for(lambda: "certificate obtained successfully" in compose.log(caddy), "a certificate")
    return data / "caddy/pki/authorities/local/root.crt"
