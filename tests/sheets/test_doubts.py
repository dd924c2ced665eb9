"""What is ambiguous is refused, and what looks like a slip is read with a warning."""

import pytest

from handforhand.engine.refusals import Malformed
from tests.sheets.shorthand import read

HEAD = "SB,BB,Minutes\n25,50,15\n"


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (HEAD + "50,1OO,15", "row 3: the big blind '1OO' is not a number"),
        (HEAD + "fifty,100,15", "row 3: the small blind 'fifty'"),
        (HEAD + "TBD,TBD,15\n75,150,15", "row 3: the big blind 'TBD'"),
        (HEAD + "50,,15", "row 3: the big blind is missing"),
        ("SB,BB,Ante,Min\n25,50,5,15\n,,10,15\n75,150,15,15", "row 3: there are no blinds"),
        ("Blinds,Min\n1/2,15\n#REF!,15\n3/6,15", "row 3: the blinds '#REF!'"),
        ("Blinds,Min\n1/2,15\nOct-20,15\n30/60,15", "row 3: the blinds have become a date"),
        (HEAD + "TBD,TBD,15", "row 3: the big blind 'TBD'"),
        (HEAD + "-50,100,15", "row 3: the small blind '-50'"),
        (HEAD + "0,100,15", "row 3: a blind must be at least one chip"),
        (HEAD + "200,100,15", "row 3: the small blind 200 is above"),
        (HEAD + "12.5,25,15", "row 3: .* not a whole number"),
        (HEAD + "50,99999999999999999,15", "row 3: .* is more than"),
        (HEAD + "500,1.250k,15", "row 3: .* may be a decimal"),
        (HEAD + "750,1,500,15", "row 3: there are more values than headings"),
        (HEAD + "50;100;15", "row 3: "),
        (HEAD + "50,100,soon", "row 3: the length 'soon'"),
        (HEAD + "50,100,0", "row 3: a level lasts from 1 s"),
        (HEAD + "50,100,1500", "row 3: a level lasts from 1 s to 6 h"),
        ("Blinds,Length\n2/4,15\n5-Oct,15", "row 3: the blinds have become a date"),
        ("about 20,40\n40,80", "row 1: .* is not a small and a big blind"),
        ("NaN,40\n40,80", "row 1: .* is not a small and a big blind"),
        ("SB,BB,Length\n25,50,15\n50,100,1500", "row 3: the length 1500 may be minutes or seconds"),
        (HEAD + "Break\n50,100,15", "row 3: the break has no length"),
        (HEAD + "15 min break,,10\n50,100,15", "row 3: there is more than one length"),
        (HEAD + "50,100,\n75,150,15", "row 3: the level has no length"),
        ("SB,BB\n25,50", "row 2: .*--level-minutes"),
        ("Levels 1-4: 20 min\nSB,BB\n25,50", "row 3: the level has no length"),
        ("Blinds,Length\n1/2,0:30\n2/4,20:00", "row 3: '20:00' looks like mm:ss"),
        ("Blinds,Time\n1/2,10\n2/4,20\n3/6,30", "row 2: .* lengths or a running total"),
        ("Blinds,Time\n1/2,12:00\n2/4,13:00", "row 2: .* lengths or times of day"),
        ("Level,Blinds,Min\n1-3,25/50,15", "row 2: '1-3' is several levels"),
        ("Blinds,Minutes\n100,15", "row 2: the blinds '100' are not a small and a big"),
        ("Blinds,Ante,BB ante,Min\n25/50,5,50,15", "row 2: there are two different antes"),
        ("Level,Blinds,Min\n1,1/2,9\n2,2/4,9\n1,5/10,9", "row 4: the level numbers start again"),
        ("SB,BB,SB,BB\n25,50,100,200", "row 1: .* side by side"),
        ("Level SB BB Ante Minutes\n1 25 50 15", "row 2: .* do not line up"),
        ("25,50,5\n50,100,10\n75,150,15", "row 1: .* antes or minutes"),
        ("25,50\n50,1OO\n75,150", "row 2: .*1OO"),
        ("25,50\n50\n75,150", "row 2: "),
        ("15,100,200\n15,200,400", "row 1: .* does not start with a small and a big blind"),
        ('[{"sb": 25, "bb": 50}, {"sb": 50}]', "row 2: the big blind is missing"),
        ('[{"sb": 25, "bb": 50, "bb": 60}]', "gives 'bb' twice"),
        ('[{"sb": 25, "bb": 1.5}]', "row 1: .* not a whole number"),
        ('[{"sb": 25,\n"bb": }]', "line 2: this is not valid JSON"),
        ("SB,BB,Minutes", "row 1: there are no levels"),
        ("Dear all,\nsee you on Friday", "no blinds were found"),
        ("", "the file is empty"),
        ("%PDF-1.7", "this is a PDF"),
    ],
)
def test_a_refusal_names_the_row_and_the_cause(sheet, message):
    with pytest.raises(Malformed, match=f"^sheet.*{message}"):
        read(sheet)


@pytest.mark.parametrize(
    "sheet",
    [" " * 2**19, "25,50\n" * 2001, "1," * 200, ("1," * 101 + "\n") * 200, "[" * 100_000],
    ids=["bytes", "rows", "columns", "cells", "depth"],
)
def test_a_file_is_bounded(sheet):
    with pytest.raises(Malformed, match=r"too large|more than|too deeply"):
        read(sheet)


@pytest.mark.parametrize(
    ("sheet", "warning"),
    [
        (HEAD + "20,40,15", "row 3: the blinds fall from 25/50 to 20/40"),
        (HEAD + "500,1000,15", "row 3: the blinds leap"),
        (HEAD + "25,100,15", "row 3: the small blind is under a third"),
        (HEAD + "50,100,150", "row 3: the level lasts 150 min"),
        (HEAD + "Break,,10", "row 3: there is a break after the last level"),
        (HEAD + "Colour up,,5\n50,100,15", "row 3: 'Colour up | 5' has a length and no blinds"),
        (HEAD + ",,15\n50,100,15", "row 3: '15' has a length and no blinds"),
        (HEAD + "\nLate registration,,60", "row 4: 'Late registration | 60' is read as a note"),
        (HEAD + "End of day 1\n50,100,15", "row 3: 'End of day 1' adds no step"),
        (HEAD + "10 min break every 4 levels", "row 3: '10 min break every 4 levels' adds no"),
        (HEAD + "Pizza for 15 minutes\n50,100,15", "row 3: 'Pizza for 15 minutes' is read as a"),
        ('{"levels": [{"bb": 2, "min": 9}], "breaks": [5]}', "'breaks': 'a separate list"),
        ("Blinds,Min\n25/50/50,15\n50/100,15", "row 3: the ante falls"),
        ("Blinds,Min\n25/50/500,15", "row 2: the ante of 500 is over twice"),
        ("Level,Blinds,Min\n1,1/2,15\n3,2/4,15", "row 3: level 3 follows level 1"),
        ("SB,BB,Antte,Min\n25,50,5,15", "row 1: the heading 'Antte' is not known"),
        ("Blinds,Length\n1/2,1:00", "row 2: '1:00' is read as hours and minutes"),
        ("25,50,15\n50,100,15", "row 1: with no known headings"),
    ],
)
def test_a_likely_slip_is_read_with_a_warning(sheet, warning):
    (only,) = read(sheet).warnings
    assert only.startswith(warning)
