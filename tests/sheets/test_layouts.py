"""One structure, kept in many ways."""

import pytest

from tests.sheets.shorthand import read, steps

EVENING = "250/500 20, 500/1000/1000 20, break 10, 1500/3000/3000 15"

SHEETS = {
    "any column order and case": """MINUTES,ante,BIG BLIND,small blind
20,,500,250
20,1000,1000,500
10,,,Break
15,3000,3000,1500""",
    "quoted thousands": """Lvl,SB,BB,BB Ante,Duration (min)
1,250,500,-,20
2,500,"1,000","1,000",20
,"Break, colour up the 25s",,,10
3,"1,500","3,000","3,000",15""",
    "French, with dots for thousands": """Niveau;Petite blinde;Grosse blinde;Ante;Durée
1;250;500;aucune;20 mn
2;500;1.000;1.000;20 mn
Pause dîner;;;;10 mn
3;1,5k;3k;3k;15'""",
    "Spanish": """Nivel;Ciega pequeña;Ciega grande;Ante;Duración
Nivel 1;250;500;sin ante;20 minutos
Nivel 2;500;1.000;1.000;20 minutos
Descanso de 10 minutos
Nivel 3;1.500;3.000;3.000;15 minutos""",
    "Spanish, pasted, with a clock": """Hora Nivel Ciega pequeña Ciega grande Ante Minutos
19:00 1 250 500 - 20
19:20 2 500 1.000 1.000 20
Cena 10 minutos
19:50 3 1.500 3.000 3.000 15""",
    "Spanish, timed by its titles": """Descansos: 10 minutos
Ronda,Ciegas,Ante,Tiempo
1,250/500,,20
2,500/1000,1000,20
Pausa
3,1500/3000,3000,15""",
    "German": """Blindstufe;Kleiner Blind;Großer Blind;Ante;Leveldauer;Gesamtzeit
Stufe 1;250;500;keine;20 Minuten;0:20
Stufe 2;500;1.000;1.000;20 Min.;0:40
Kaffeepause;;;;10 Minuten;0:50
Stufe 3;1.500;3.000;3.000;0,25 Std.;1:05
Summe;;;;65""",
    "German, by the clock": """Runde\tBeginn\tEnde\tBlinds\tAnte
1\t19:00\t19:20\t250/500
2\t19:20\t19:40\t500/1000\t1000
Abendessen\t19:40\t19:50
3\t19:50\t20:05\t1500/3000\t3000""",
    "a separator line": "sep=;\nBlinds;Min\n250/500;20\n500/1k/1k;20\nBreak;10\n1.5/3k (3k);15",
    "an ante among the blinds": """Level|SB/BB/Ante|Length
L1|250 / 500 / -|0:20
L2|500 / 1,000 / 1,000|0:20
Break||0:10
L3|1,500-3,000 ante 3,000|0:15""",
    "minutes and seconds": """SB,BB,BBA,Time
250,500,0,20:00
500,1000,BB,20:00
BREAK,,,10:00
1500,3000,BB,15:00""",
    "hours, minutes and seconds": """SB,BB,Ante,Level time
250,500,N/A,00:20:00
500,1000,1000,00:20:00
Break,,,00:10:00
1500,3000,3000,00:15:00""",
    "seconds": """sb,bb,ante,seconds
250,500,0,1200
500,1.000e+03,1e3,1200
break,,,600
1500,3e3,3e3,900""",
    "lengths beside running and start times": """Start,Level,SB,BB,Ante,Minutes,Total time,Avg (BB)
19:00,1,250,500,,20,0:20,100
19:20,2,500,1000,1000,20,0:40,50
19:40,Break,,,,10,0:50,
19:50,3,1500,3000,3000,15,1:05,16.7""",
    "a running total only": """Level,SB,BB,Ante,Elapsed
1,250,500,,0:20
2,500,1000,1000,0:40
Break,,,,0:50
3,1500,3000,3000,1:05""",
    "starts and ends across midnight": """Start,End,SB,BB,Ante
11:30 PM,11:50 PM,250,500,
11:50 PM,12:10 AM,500,1000,1000
12:10 AM,12:20 AM,Break,,
12:20 AM,12:35 AM,1500,3000,3000""",
    "ranges of times": """Time,Blinds,Ante
12:30-12:50,250/500,
12:50-1:10,500/1000,1000
1:10-1:20,Break,
1:20-1:35,1500/3000,3000""",
    "titles, notes, a repeated header and a footer": """Friday Deepstack,,,,
Starting stack:,20000,,,
Blinds,go up every level,,,
,,,,
Level,Small,Big,Ante,Minutes
1,250,500,,20
Late registration closes,,,,
2,500,1000,1000,20
10-minute break (race off the 25s),,,,
Level,Small,Big,Ante,Minutes
Colour up 100s,,,,
3,1500,3000,3000,15
4,,,,
Total,2250,4500,4000,65
Dinner break of 60 minutes if play goes past nine,,,,
Starting stack,20000,,,
2026-01-09""",
    "a header of two rows": """Level,Blinds,,Ante,Length
,Small,Big,,(minutes)
1,250,500,,20
2,500,1000,1000,20
Break,10
3,1500,3000,3000,15""",
    "one heading over both blinds": """Level,Blinds,,Ante,Minutes
1,250,500,,20
2,500,1000,1000,20
3,Break,,,10
4,1500,3000,3000,15""",
    "blinds carried through the break": """Round,SB,BB,Ante,BB ante,Mins
Round 1,250,500,0,0,20
Round 2,500,1000,0,1000,20
Break 1,500,1000,0,1000,10
Round 3,1500,3000,0,3000,15""",
    "a column of breaks": """SB,BB,Ante,Minutes,Break after
250,500,,20,
500,1000,1000,20,10
1500,3000,3000,15,no""",
    "two blocks side by side": """Level,SB,BB,Ante,Min,,Level,SB,BB,Ante,Min
1,250,500,,20,,Break,,,,10
2,500,1000,1000,20,,3,1500,3000,3000,15""",
    "levels across the page": """Level,1,2,Break,3
Small blind,250,500,,1500
Big blind,500,1000,,3000
Ante,,1000,,3000
Minutes,20,20,10,15""",
    "Markdown": """# Friday
Level | Blinds | Ante | Time
:-- | --: | --: | ---
**1** | 250/500 | \u2013 | 20m
**2** | 500/1,000 | 1,000* | 20m
*Break* | | | 10m
**3** | 1,500/3,000 | 3,000 | 15m""",
    "a drawn box": """+-----------+------+-----+
| Blinds    | Ante | Min |
+===========+======+=====+
| 250/500   |      | 20  |
| 500/1000  | 1000 | 20  |
| Break, 10 minutes      |
| 1500/3000 | 3000 | 15  |
+-----------+------+-----+""",
    "aligned with spaces": """Level   Small blind   Big blind   Ante    Minutes
1       250           500                 20
2       500           1 000       1 000   20
        10 minute break
3       1 500         3 000       3 000   15""",
    "pasted from a PDF": """Friday structure, 2 days
Level Small Blind Big Blind BB Ante Duration
1 250 500 20 min
2 500 1,000 1,000 20 min
10 Minute Break - Remove 100 chips
3 1,500 3,000 3,000 15 min""",
    "pasted with short headings": """Level SB BB Ante Minutes
1 250 500 - 20
2 500 1,000 1,000 20
Break 10 min
3 1.5k 3k 3k 15""",
    "a list in words": """Our blinds
- Level 1: 250/500 - 20 minutes
- Level 2: 500/1,000 (ante 1,000) - 20 minutes
- Break: 10 minutes
- Level 3: 1,500 / 3,000, 3,000 ante, 15 minutes""",
    "no header": "1,250,500,0,20\n2,500,1000,1000,20\nBreak,,,,10\n3,1500,3000,3000,15",
    "no header, antes last": "250\t500\t20\n500\t1k\t20\t1k\nPause\t10\n1.5k\t3k\t15\t3k",
    "JSON of a clock app": """{"name": "Friday", "chips": [25, 100], "levels": [
{"type": "level", "blinds": {"small": 250, "big": 500}, "ante": null, "durationMinutes": 20},
{"type": "level", "blinds": {"small": 500, "big": 1000}, "ante": 1000, "durationMinutes": 20},
{"type": "break", "durationMinutes": 10},
{"type": "level", "blinds": {"small": 1500, "big": 3e3}, "ante": "3k", "durationMinutes": 15}]}""",
    "JSON lines with a flag for breaks": """{"sb": 250, "bb": 500, "isBreak": false, "minutes": 20}
{"sb": 500, "bb": 1000, "bbAnte": 1000, "isBreak": false, "minutes": 20}
{"sb": 0, "bb": 0, "isBreak": true, "minutes": 10}
{"sb": 1500, "bb": 3000, "bbAnte": 3000, "isBreak": false, "minutes": 15}""",
    "JSON with a list for each column": """{"level": [1, 2, "Break", 3],
"blinds": [[250, 500], [500, 1000], null, [1500, 3000]],
"antes": [0, 1000, 0, 3000], "minutes": [20, 20, 10, 15]}""",
    "JSON with the ante among the blinds": """[{"blinds": {"sb": 250, "bb": 500}, "min": 20},
{"blinds": {"sb": 500, "bb": 1000, "ante": 1000}, "min": 20}, {"name": "Break", "min": 10},
{"blinds": {"sb": 1500, "bb": 3000, "ante": 3000}, "min": 15}]""",
    "JSON rows": """[["Blinds", "Minutes"], ["250/500", 20], ["500/1000/1000", 20],
["Break", 10], ["1500/3000/3000", 15]]""",
}


@pytest.mark.parametrize("kind", SHEETS)
def test_every_layout_gives_the_same_steps(kind):
    assert steps(SHEETS[kind]) == EVENING


@pytest.mark.parametrize("kind", [kind for kind in SHEETS if not kind.startswith("no header")])
def test_a_sound_sheet_has_no_warnings(kind):
    assert read(SHEETS[kind]).warnings == ()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings_make_no_difference(encoding, newline):
    sheet = f"Petite blind;Grosse blind;Durée{newline}500;1\u00a0000;7,5{newline}"
    assert steps(sheet.encode(encoding)) == "500/1000 7.5"


def test_one_blind_gives_the_other():
    assert steps("Big blind\n100\n1,500", 10) == "50/100 10, 750/1500 10"
    assert steps("Small blind,Minutes\n25,15") == "25/50 15"


def test_commas_in_a_lone_column_of_blinds_group_thousands():
    assert steps("Blinds\n500/1,000\n750/1,500", 10) == "500/1000 10, 750/1500 10"


def test_small_blinds_that_count_up_are_not_level_numbers():
    assert steps("1,2,15\n2,4,15\n3,6,15") == "1/2 15, 2/4 15, 3/6 15"


def test_a_table_of_payouts_below_the_levels_is_not_read_as_blinds():
    assert steps("SB,BB\n25,50\n50,100\n\nPlace,Prize\n1,500\n2,300", 10) == "25/50 10, 50/100 10"


def test_lines_that_a_spreadsheet_quoted_whole_are_split():
    assert steps('"SB,BB"\n"500,""1,000"""', 10) == "500/1000 10"


def test_a_stray_quote_swallows_no_rows():
    assert steps('SB,BB,Notes\n25,50,"shuffle up\n50,100,', 10) == "25/50 10, 50/100 10"
