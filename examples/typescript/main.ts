// With a tournament's id, enters it and plays it. Without, creates one and plays every seat.

import { randomUUID } from "node:crypto";
import { AuthService, Role } from "./gen/handforhand/v1/auth_service_pb.js";
import { TournamentService } from "./gen/handforhand/v1/tournament_service_pb.js";
import { connect, retrying } from "./calls.js";
import { enterAndPlay } from "./player.js";

/** Needs the operator's token. */
async function host(token: string, names: string[]) {
  const request = {
    requestId: randomUUID(), // so that a retry does not create a second one
    settings: {
      name: "TypeScript sit-and-go",
      startingStack: 500n,
      maxEntries: names.length,
      startWhenFull: true,
      timing: { handPause: { seconds: 0n } },
    },
  };
  const [lobby, auth] = [connect(TournamentService, token), connect(AuthService, token)];
  const { tournament } = await retrying(() => lobby.createTournament(request));
  const eventId = tournament!.id;
  console.log(`Created ${eventId}`);

  const seats = names.map(async (subject, index) => {
    const minted = await retrying(() => auth.createToken({ role: Role.PLAYER, subject, eventId }));
    await enterAndPlay(minted.token, eventId, index === 0 ? console.log : () => {});
  });
  await Promise.all(seats);
}

try {
  const [token, id] = [process.env.HANDFORHAND_TOKEN, process.argv[2]];
  if (!token) throw new Error("set HANDFORHAND_TOKEN");
  await (id ? enterAndPlay(token, id, console.log) : host(token, ["ann", "bob", "cat"]));
} catch (error) {
  console.error(String(error));
  process.exit(1);
}
