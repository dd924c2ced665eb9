"""The TypeScript and Go clients, built and run by the commands in their READMEs."""

import asyncio
import os
import re
import shutil
import signal
import subprocess
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import pytest

from handforhand.launcher.ports import LOOPBACK
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import table_pb2
from handforhand.v1.tournament_pb2 import TOURNAMENT_STATE_FINISHED
from tests.docs.commands import BASH, ROOT, commands_in, terminal
from tests.e2e.cardroom import PATIENCE, Cardroom, eventually, level, operator_token, seconds
from tests.faults.wire import Wire
from tests.tools import missing


class Example:
    """A copy of one, beside the protos, so that building it leaves the checkout as it was."""

    def __init__(self, scratch, language, player, variables):
        self.directory = scratch / "examples" / language
        self.player, self._variables = player, variables
        built = shutil.ignore_patterns("node_modules", "gen", "v1", ".gopath", "bot")
        shutil.copytree(ROOT / "examples" / language, self.directory, ignore=built)
        (scratch / "protos").symlink_to(ROOT / "protos")
        (scratch / "examples/fair-deal").symlink_to(ROOT / "examples/fair-deal")

    def commands(self, heading):
        return commands_in(self.directory / "README.md", heading)

    def run(self, script, **variables):
        done = subprocess.run(
            [*BASH, script],
            cwd=self.directory,
            env=self._variables | variables,
            capture_output=True,
            text=True,
        )
        return done.returncode, done.stdout + done.stderr

    def do(self, script):
        code, printed = self.run(script)
        assert code == 0, printed
        return printed

    @asynccontextmanager
    async def entering(self, id, server):
        process = await asyncio.create_subprocess_exec(
            *BASH,
            self.commands("Enter a tournament"),
            cwd=self.directory,
            env=self._variables | {"TOURNAMENT": id, "HANDFORHAND_SERVER": server},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        running = Running(process)
        try:
            yield running
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await running.ended
            print(*running.lines, sep="\n")


class Running:
    def __init__(self, process):
        self.lines = []
        self.ended = asyncio.create_task(self._listen(process))

    async def _listen(self, process):
        async for line in process.stdout:
            self.lines.append(line.decode().rstrip())
        return await process.wait()

    async def says(self, start, since=None):
        """Waits for a line that starts so: by default, a new one."""
        known = len(self.lines) if since is None else since

        async def said():
            assert not self.ended.done(), "it stopped"
            return any(line.startswith(start) for line in self.lines[known:])

        await eventually(said)


@pytest.fixture(scope="module")
def typescript(stack, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("typescript")
    example = Example(scratch, "typescript", "tess", terminal(stack, "node", "npm"))
    example.do(example.commands("Build"))
    return example


@pytest.fixture(scope="module")
def go(stack, tmp_path_factory):
    variables = terminal(stack, "go", "protoc", "protoc-gen-go", "protoc-gen-go-grpc")
    variables["GOGC"] = "400"  # with which Go's compiler takes a quarter less time
    not_inlined = "google.golang.org/...", "handforhand/..."  # libraries and stubs: a fifth less
    variables["GOFLAGS"] = " ".join(f"-gcflags={packages}=-l" for packages in not_inlined)
    for library in ("grpc", "protobuf"):
        if not Path("/usr/share/gocode/src/google.golang.org", library).is_dir():
            missing("Debian's gRPC packages for Go")
    example = Example(tmp_path_factory.mktemp("go"), "go", "gus", variables)
    example.do(example.commands("Generate") + example.commands("Or build with Debian's packages"))
    assert example.do("gofmt -l *.go") == ""
    return example


@pytest.fixture(params=["typescript", "go"])
def example(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
async def room(stack):
    async with Cardroom(stack.address, operator_token(stack.secret)) as operator:
        yield operator


async def test_it_creates_a_tournament_and_plays_it_out(example, room):
    printed = example.do(example.commands("Create a tournament"))

    (id,) = re.findall(r"(?m)^Created (.+)", printed)
    assert (await room.progress(id)).state == TOURNAMENT_STATE_FINISHED
    places = [f"Place {entry.place}: {entry.player_id}" for entry in await room.standings(id)]
    assert len(places) == 3
    assert sorted(re.findall(r"(?m)^Place .+", printed)) == sorted(places)


def test_its_checker_passes_the_vectors(example):
    assert "PASS" in example.do(example.commands("Test the checker"))


def test_a_refusal_is_told_and_not_retried(example):
    code, printed = example.run(example.commands("Enter a tournament"), TOURNAMENT="nowhere")
    assert code == 1
    assert "there is no tournament 'nowhere'" in printed
    assert "Trying again" not in printed


def test_typescript_outlives_a_connection_that_dies_as_a_call_begins(typescript):
    script = shutil.copy(Path(__file__).with_name("dying_connection.ts"), typescript.directory)
    printed = typescript.do(f"HANDFORHAND_TOKEN=$(handforhand token operator) npx tsx '{script}'")
    assert "Answered on connection 2" in printed


async def test_both_play_python_bots_through_broken_connections(typescript, go, room, stack):
    """Nobody can lose 10,000 big blinds before the director raises them."""
    id = await room.create(
        starting_stack=1_000_000,
        steps=[level(100), level(400_000)],
        table_size=3,
        timing={"action_time": seconds(PATIENCE), "time_bank": seconds(0)},
    )
    pythons = await room.enter(id, "pam", "pat", "pip")
    await room.enter(id, go.player)  # as if it had crashed after registering
    port = int(stack.address.rpartition(":")[2])
    wires = {typescript: Wire(), go: Wire()}

    async with AsyncExitStack() as running, asyncio.TaskGroup() as tasks:
        tasks.create_task(room.play_out(id, pythons, lambda spot: spot.check_or_call()))
        clients = {
            example: await running.enter_async_context(
                example.entering(id, f"{LOOPBACK}:{wire.to(port)}")
            )
            for example, wire in wires.items()
        }
        await asyncio.gather(*(client.says("Joined", since=0) for client in clients.values()))
        await room.start(id)
        await asyncio.gather(*(cut_often(clients[each], wires[each], id) for each in clients))
        await asyncio.gather(*(go_dead(clients[each], wires[each]) for each in clients))
        await room.director.SetClock(desk.SetClockRequest(tournament_id=id, level=2))
        assert [await client.ended for client in clients.values()] == [0, 0]

    hands = await room.hands(id)
    assert not any(event.presence_changed.away for hand in hands for event in hand.events)
    for example, client in clients.items():
        told = [line for line in client.lines if re.match("Joined|Hand|  seat|  board", line)]
        assert told == ["Joined Test", *story(hands, example.player, told)]
        verdicts = {line.removeprefix("  deal: ") for line in client.lines if "deal: " in line}
        assert verdicts == {"uncut", "checked"}
        entry = await room.entry(id, example.player)
        assert client.lines[-1] == f"Place {entry.place}: {example.player}"


async def cut_often(client, wire, id):
    await client.says("Hand")
    for _ in range(4):
        wire.replies_to_lose = 1
        await recovery_of(client)
        wire.request_to_lose = id.encode()  # an action: its turn's id starts with the event's
        await recovery_of(client)
        assert not wire.replies_to_lose and not wire.request_to_lose


async def go_dead(client, wire):
    wire.go_dead()
    await recovery_of(client)


async def recovery_of(client):
    await client.says("Trying again")
    await client.says("Hand")


def story(hands, player, told):
    """What a client that missed nothing prints. After a move, it may only watch a hand."""
    for hand in hands:
        table = hand.events[0].hand_started
        title = f"Hand {table.hand.number}"
        if title in told or any(seat.player_id == player for seat in table.seats):
            yield title
            for event in hand.events:
                if event.HasField("acted"):
                    decision = table_pb2.Decision.Name(event.acted.decision).removeprefix(
                        "DECISION_"
                    )
                    yield f"  seat {event.acted.seat}: {decision} {event.acted.bet}"
                elif event.HasField("board_dealt"):
                    yield f"  board: {' '.join(event.board_dealt.cards)}"
