"""How the table and tournament services take calls from the others."""

import grpc

from handforhand.runtime import serving
from handforhand.runtime.node import Node


def server(handlers: serving.Handlers, node: Node) -> grpc.aio.Server:
    return serving.create(handlers, node.peers.authenticate)
