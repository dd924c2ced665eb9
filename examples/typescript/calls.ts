// Making calls: the token, the reason for a refusal, and when to try again.

import { setTimeout as sleep } from "node:timers/promises";
import type { DescService } from "@bufbuild/protobuf";
import { Code, ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { FailureSchema } from "./gen/handforhand/v1/failure_pb.js";

/** connect-node may stop listening to a dead connection before its error, which would end Node. */
class Connections extends Http2SessionManager {
  #latest: unknown;

  override async request(...what: Parameters<Http2SessionManager["request"]>) {
    const stream = await super.request(...what);
    if (stream.session !== this.#latest) this.#latest = stream.session?.on("error", () => {});
    return stream;
  }
}

export function connect<Service extends DescService>(service: Service, token: string) {
  const authorize: Interceptor = (next) => (request) => {
    request.header.set("authorization", `Bearer ${token}`);
    return next(request);
  };
  const baseUrl = `http://${process.env.HANDFORHAND_SERVER ?? "127.0.0.1:50051"}`;
  const sessionManager = new Connections(baseUrl, {
    pingIntervalMs: 10_000, // with the next, this drops a connection that has died in silence
    pingTimeoutMs: 5_000,
  });
  const transport = createGrpcTransport({ baseUrl, sessionManager, interceptors: [authorize] });
  return createClient(service, transport);
}

/** The server's reason and facts. An error from the way there has none. */
export function failureIn(error: unknown) {
  return ConnectError.from(error).findDetails(FailureSchema).at(0);
}

/** Repeats a call until it succeeds or is refused. Its request_id or turn_id makes that safe. */
export async function retrying<Reply>(call: () => Promise<Reply>): Promise<Reply> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      const failure = failureIn(error);
      const wait = failure?.metadata.retry_after_ms;
      const refused = failure && failure.code !== Code.Unavailable && !wait;
      if (refused || !(error instanceof ConnectError)) throw error;
      console.error(`Trying again: ${error.message}`);
      await sleep(Number(wait ?? 0) + Math.random() * 500);
    }
  }
}
