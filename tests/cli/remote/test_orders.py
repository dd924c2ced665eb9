"""What was previewed is what happens."""

import os
import pty
import signal
import subprocess

import pytest

from tests.e2e.cardroom import PATIENCE


@pytest.mark.parametrize("order", ["set-clock {} --time-left 3h", "replace-steps {} deep"])
def test_a_command_is_held_to_its_preview_in_an_earlier_run(cli, order):
    id = cli.tournament("ann bob", start=True)
    line = f"tournament {order.format(id)}"
    cli.text(f"{line} --preview")
    cli.text(f"tournament set-clock {id} --level 2")
    given = cli.json(f"tournament directives {id}")
    refusal = cli.refusal(f"{line} --reason Late")
    assert "nothing was done, because another level or break has begun" in refusal
    assert cli.json(f"tournament directives {id}") == given
    cli.text(f"{line} --preview")
    cli.text(f"tournament announce {id} 'This has no bearing on it'")
    cli.text(f"{line} --reason Late")
    assert cli.json(f"tournament directives {id}")["directives"][-1]["reason"] == "Late"


def test_a_script_may_carry_the_precondition_itself(cli):
    id = cli.tournament("ann bob", start=True)
    line = f"tournament set-clock {id} --time-left 3h"
    precondition = cli.json(f"{line} --preview")["effect"]["precondition"]
    cli.env["XDG_STATE_HOME"] = str(cli.directory / "elsewhere")
    cli.text(f"{line} --precondition {precondition}")
    cli.text(f"tournament set-clock {id} --level 2")
    assert "nothing was done" in cli.refusal(f"{line} --precondition {precondition}")


def test_a_previewed_void_does_not_land_on_the_next_hand(cli):
    id = cli.tournament("ann bob", start=True)
    cli.until_dealt(id)
    assert "Hand 1 is void" in cli.text(f"tournament void-hand {id} --table 1 --preview")
    cli.text(f"tournament void-hand {id} --table 1 --hand 1")
    cli.until(f"table show {id}-1", lambda shown: (shown["table"]["hand"] or {}).get("number") == 2)
    assert "hand" in cli.refusal(f"tournament void-hand {id} --table 1")
    assert cli.text(f"tournament directives {id}").count("void_hand") == 1


def with_cy_waiting(cli):
    id = cli.tournament("ann bob cy", "timing = { approval_time = '1h', action_time = '1h' }")
    for purchase in 1, 2:
        cli.text(f"tournament approve {id} {purchase}")
    return id


def test_the_effect_names_the_purchases_that_lapse(cli):
    id, cys = with_cy_waiting(cli), "\n  Purchase 3: cy's entry, for 10.00 USD\n"
    preview = cli.text(f"tournament start {id} --preview")
    assert f"would lapse:{cys}" in preview
    assert "The real draw will differ" in preview
    assert f"have lapsed:{cys}" in cli.text(f"tournament start {id}")


def asked_at_a_terminal(cli, line, answer):
    """`answer` gets the process and a way to type. Gives the exit status, and all that was told."""
    keyboard, terminal = pty.openpty()
    with cli.process(line, stdin=terminal, stderr=terminal, stdout=subprocess.DEVNULL) as process:
        os.close(terminal)
        told = b""
        while b"Go on?" not in told:
            told += os.read(keyboard, 4096)
        answer(process, lambda keys: os.write(keyboard, keys))
        status = process.wait(PATIENCE)
    os.close(keyboard)
    return status, told.decode()


def test_a_person_is_asked_before_purchases_lapse_and_their_yes_is_for_what_they_saw(cli):
    id = with_cy_waiting(cli)
    start = f"tournament start {id}"

    def too_late(_, type_in):
        cli.text(f"tournament register {id} dee")
        type_in(b"y\n")

    for answer in (lambda process, _: process.send_signal(signal.SIGINT)), too_late:
        status, told = asked_at_a_terminal(cli, start, answer)
        assert status and "cy's entry" in told
        assert "Registering" in cli.text(f"tournament show {id}")
    status, told = asked_at_a_terminal(cli, start, lambda _, type_in: type_in(b"y\n"))
    assert (status, "dee's entry" in told) == (0, True)
    assert "Running" in cli.text(f"tournament show {id}")


def test_a_move_that_is_dropped_is_in_the_log(cli):
    keys = "table_size = 4\nlate_registration_levels = 5"
    id = cli.tournament("ann bob cy dee ed fay gus", keys, start=True)
    small, large = sorted(cli.until_dealt(id), key=lambda table: len(table["seats"]))
    mover = large["seats"][0]["player_id"]
    cli.text(f"tournament move {id} {mover} --table {small['number']} --reason Relatives")
    cli.text(f"tournament register {id} hal")
    cli.text(f"tournament void-hand {id} --table {large['number']}")
    told = f"{mover} does not move to table {small['number']}: it has filled."
    assert told in cli.text(f"tournament log {id} --topic moves")
    assert "(Relatives)" in cli.text(f"tournament log {id}")
