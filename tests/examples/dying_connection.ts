// Run beside the TypeScript example: a call begins just as its connection is dropped for dead.

import http2 from "node:http2";
import { syncBuiltinESMExports } from "node:module";
import { mock } from "node:test";
import { connect } from "./calls.js";
import { TournamentService } from "./gen/handforhand/v1/tournament_service_pb.js";

const connections = mock.method(http2, "connect");
syncBuiltinESMExports();
const lobby = connect(TournamentService, process.env.HANDFORHAND_TOKEN ?? "");

await lobby.listTournaments({});
connections.mock.calls[0].result?.destroy(new Error("PING timed out"));
await lobby.listTournaments({});
console.log(`Answered on connection ${connections.mock.callCount()}`);
