def test_an_edit_says_what_it_changed_and_why_a_setting_is_fixed(cli):
    id = cli.tournament("ann", "currency = 'JPY'\nstart_time = 'in 1h'")
    line = f"tournament edit {id} --name Saturday --guarantee 5000"
    assert cli.text(f"{line} --preview").startswith("Preview, which changed nothing")
    assert "Saturday (was " in cli.text(line)
    assert cli.text(line) == "Its settings are already so.\n"
    settings = cli.json(
        f"tournament edit {id} --level-minutes 7 --unset start_time --invitation-only "
        "--set timing.time_bank=0s --set rebuy.level=2 --set 'payouts.percentages=[60, 40]'"
    )["effect"]["tournament"]["settings"]
    assert (settings["guarantee"], settings["rebuy"]["price"]) == (5000, 1000)
    assert settings["payouts"]["share_basis_points"] == [6000, 4000]
    assert settings["invitation_only"] and not settings.get("start_time")
    assert "for 7:00" in cli.text(f"tournament show {id}")
    for flags, said in {
        "--buy-in 0": "buy_in cannot be changed, because somebody has entered",
        "--start-time '2001-01-01 10:00'": "--start-time has already passed",
        "--set nmae=x": "did you mean name?",
        "--set name": "KEY=VALUE",
        "--unset nmae": "not a setting",
        "": "needs something to change",
    }.items():
        assert said in cli.refusal(f"tournament edit {id} {flags}")


def test_a_clone_takes_the_flags_over_its_sources_settings(cli):
    id = cli.tournament("ann", "name = 'Round 7'\nfee = 100")
    assert cli.text(f"tournament clone {id} --preview").startswith(
        "Round 8 (a preview: not opened)"
    )
    copy = cli.json(f"tournament clone {id} --fee 0 --max-players 6")["tournament"]
    wanted = {"name": "Round 8", "buy_in": 1000, "fee": 0, "max_players": 6}
    assert {key: copy["settings"][key] for key in wanted} == wanted
    assert (copy["id"] != id, copy["progress"]["entries"]) == (True, 0)


def test_alternates_are_listed_and_admitted_by_a_higher_cap(cli):
    id = cli.tournament("ann bob", "max_players = 2")
    told = cli.text(f"tournament register {id} cy dee eve --wait-if-full")
    assert "dee: number 2 in the line" in told
    assert "full, at 2 players" in cli.text(f"tournament show {id}")
    assert cli.text(f"tournament unregister {id} cy") == "cy: off the line.\n"
    assert "dee: admitted" in cli.text(f"tournament edit {id} --max-players 3")
    assert cli.text(f"tournament alternates {id}").splitlines()[-1].split()[:2] == ["1", "eve"]
