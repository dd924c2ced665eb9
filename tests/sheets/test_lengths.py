import pytest

from tests.sheets.shorthand import read, steps


@pytest.mark.parametrize(
    ("written", "minutes"),
    [("1h30", 90), ("1 hour", 60), ("1,5 h", 90), ("90 s", 1.5), ("2 min 30 s", 2.5), ("20.0", 20)],
)
def test_a_length_may_carry_its_unit(written, minutes):
    assert steps(f"SB;BB;Length\n25;50;{written}") == f"25/50 {minutes}"


def test_the_length_asked_for_does_not_override_the_sheet():
    assert steps("SB,BB,Minutes\n25,50,15", 10) == "25/50 15"


def test_a_title_may_give_the_lengths():
    sheet = "Levels: 12 minutes\nBreaks: 5 minutes\nSB,BB\n25,50\nBreak\n50,100"
    assert steps(sheet) == "25/50 12, break 5, 50/100 12"


def test_a_setting_beside_a_json_list_may_give_the_length():
    assert steps('{"levelDuration": 12, "levels": [{"sb": 25, "bb": 50}]}') == "25/50 12"


def test_the_length_asked_for_overrides_a_title_with_a_warning():
    sheet = "12 minute levels\nSB,BB\n25,50"
    assert steps(sheet, 10) == "25/50 10"
    assert "12 min" in read(sheet, 10).warnings[0]


def test_a_length_written_once_holds_for_the_rest():
    assert steps("SB,BB,Minutes\n25,50,15\n50,100\n75,150") == "25/50 15, 50/100 15, 75/150 15"


@pytest.mark.parametrize(
    "clock", [("7:00 pm", "7:20 pm", "7:50 pm"), ("19h00", "19h20", "19h50"), ("0", "20", "50")]
)
def test_start_times_give_lengths_and_the_last_level_repeats_the_one_before(clock):
    sheet = "Time,Blinds\n{},25/50\n{},50/100\n,10 min break\n{},75/150".format(*clock)
    assert steps(sheet) == "25/50 20, 50/100 20, break 10, 75/150 20"
    assert read(sheet).warnings == ("row 5: no length is given; 20 min is used",)


def test_times_that_keep_rising_are_a_running_total():
    sheet = "Blinds,Time\n1/2,15\n2/4,30\n3/6,45\n4/8,60"
    assert steps(sheet) == "1/2 15, 2/4 15, 3/6 15, 4/8 15"
    assert "running total" in read(sheet).warnings[0]


def test_one_colon_follows_the_rest_of_its_column():
    assert steps("Blinds,Length\n1/2,1:00\n2/4,0:45") == "1/2 60, 2/4 45"
    assert steps("Blinds,Length\n1/2,3:00\n2/4,1:30") == "1/2 3, 2/4 1.5"
    assert steps("Blinds,Length (mm:ss)\n1/2,1:00") == "1/2 1"


@pytest.mark.parametrize("duration", [900, 900_000])
def test_numbers_too_large_for_minutes_are_a_smaller_unit(duration):
    sheet = f'[{{"sb": 25, "bb": 50, "duration": {duration}}}]'
    assert steps(sheet) == "25/50 15"
    assert "too many minutes" in read(sheet).warnings[0]


def test_a_break_may_be_noted_beside_its_level():
    sheet = "Blinds,Minutes,Notes\n1/2,20,15 min break after\n2/4,20,colour up the 5s"
    assert steps(sheet) == "1/2 20, break 15, 2/4 20"


@pytest.mark.parametrize(
    "sheet",
    [
        "Level,SB,BB,Ante,Minutes\n1,25,50,,20\nEnd of rebuys,,,,10\n2,50,100,,20",
        "Level,SB,BB,Minutes\n1,25,50,20\nEnd of rebuys,10\n2,50,100,20",
        "Level,SB,BB,Minutes\n1,25,50,20\nEnd of rebuys (10 min)\n2,50,100,20",
        "Level,SB,BB,Minutes\n1,25,50,20\n2,-,-,10\n3,50,100,20",
        "Level,SB,BB,Minutes\n1,25,50,20\n,Last call for chips,,10\n2,50,100,20",
        "SB,BB,Minutes\n25,50,20\nPizza,,10\n50,100,20",
        "SB,BB,Seconds\n25,50,1200\nRegistration closes,,600\n50,100,1200",
        "Blinds;Dauer\n25/50;20\nChipwechsel;10\n50/100;20",
        "Blinds,Time\n25/50,20:00\nRaffle,10:00\n50/100,20:00",
        "Start,Blinds\n19:00,25/50\n19:20,Raffle\n19:30,50/100",
        "Time,Blinds\n19:00,25/50\n19:20,Raffle\n19:30,Registration closes\n19:30,50/100",
        "Level  SB  BB   Minutes\n1      25  50   20\nEnd of rebuys   10\n2      50  100  20",
        "Level SB BB Minutes\n1 25 50 20\nEnd of rebuys 10\n2 50 100 20",
        "Level 1: 25/50 - 20 min\nEnd of rebuys - 10 min\nLevel 2: 50/100 - 20 min",
        "25,50,20\nEnd of rebuys,,10\n50,100,20",
        "25/50,20\nEnd of rebuys,10\n50/100,20",
        '[{"bb": 50, "min": 20}, {"name": "Raffle", "min": 10}, {"bb": 100, "min": 20}]',
    ],
)
def test_a_row_with_a_length_and_no_blinds_is_a_break(sheet):
    assert steps(sheet) == "25/50 20, break 10, 50/100 20"


def test_such_a_row_may_come_last():
    sheet = "Level,SB,BB,Minutes\n1,25,50,20\nEnd of the late registration,,,10"
    assert steps(sheet) == "25/50 20, break 10"


@pytest.mark.parametrize(
    "note",
    ["Colour up 25", "Page 10", "Rebuys for 60 minutes", "Levels are now 20 min", "Add-on $10"],
)
def test_a_number_in_a_note_makes_no_break(note):
    assert steps(f"SB,BB,Minutes\n25,50,20\n{note}\n50,100,20") == "25/50 20, 50/100 20"


@pytest.mark.parametrize("below", ["Players,40", "Starting stack,5000", "Total,20", ",20\n,20"])
def test_a_figure_below_the_levels_makes_no_break(below):
    assert steps(f"Blinds,Minutes\n25/50,20\n{below}") == "25/50 20"


@pytest.mark.parametrize(
    "title", ["Niveles de 12 minutos", "Duración de los niveles: 12", "Leveldauer;12 Minuten"]
)
def test_a_title_may_give_the_lengths_in_another_language(title):
    assert steps(f"{title}\nSB;BB\n25;50") == "25/50 12"


@pytest.mark.parametrize(
    "setting",
    [
        '"roundLength": 15',
        '"minutes_per_level": 15, "duration": 240, "id": 7, "breakLength": 5',
        '"levelSeconds": 900.0',
        '"duration": 900',
        '"levelTime": "15:00"',
        '"clock": {"levelDuration": "15 min"}',
    ],
)
@pytest.mark.parametrize(
    ("blinds", "played"),
    [
        ("[[25, 50], [50, 100]]", "25/50 15, 50/100 15"),
        ('["25/50", "50/100"]', "25/50 15, 50/100 15"),
        ("[[25, 50, 5], [50, 100, 5]]", "25/50/5 15, 50/100/5 15"),
        ('[{"sb": 25, "bb": 50}]', "25/50 15"),
    ],
)
def test_json_may_list_blinds_beside_one_length(setting, blinds, played):
    assert steps(f'{{{setting}, "blinds": {blinds}}}', 10) == played
