import io
import zipfile
from datetime import datetime, time, timedelta

import openpyxl
import pytest

from handforhand.sheets import UnreadableSheet
from tests.sheets.shorthand import read, steps

HEADER = ["Small blind", "Big blind", "Length"]
SHEET = "xl/worksheets/sheet1.xml"


def workbook(merges=(), time_format=None, hidden=(), **worksheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in worksheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for merge in merges:
            sheet.merge_cells(merge)
        if time_format:
            sheet["C2"].number_format = time_format
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def edited(content, old, new):
    saved = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as before,
        zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as after,
    ):
        assert old in before.read(SHEET)
        for name in before.namelist():
            part = before.read(name)
            after.writestr(name, part.replace(old, new) if name == SHEET else part)
    return saved.getvalue()


def test_merged_titles_breaks_and_lengths_are_read_as_they_look():
    rows = [["Friday"], HEADER, [25, 50, 20], [50, 100], ["10 minute break"], [], [75, 150.0, 15]]
    content = workbook(Blinds=rows, merges=["A1:C1", "C3:C4", "A5:C6"])
    assert steps(content) == "25/50 20, 50/100 20, break 10, 75/150 15"


@pytest.mark.parametrize(
    ("length", "shown_as", "minutes"),
    [
        (time(0, 20), "h:mm", 20),
        (time(0, 20), "mm:ss", 20),
        (time(1, 0), "h:mm", 60),
        (timedelta(minutes=90), "[h]:mm:ss", 90),
        (time(20, 0), "h:mm", 20),
        (timedelta(hours=30), "[h]:mm:ss", 30),
    ],
)
def test_a_time_cell_means_what_was_typed(length, shown_as, minutes):
    content = workbook(Blinds=[HEADER, [25, 50, length]], time_format=shown_as)
    assert steps(content) == f"25/50 {minutes}"


def test_times_of_day_give_lengths():
    rows = [["Start", "Blinds"], [time(23, 45), "25/50"], [time(0, 5), "50/100"]]
    assert steps(workbook(Blinds=rows)) == "25/50 20, 50/100 20"


def test_a_formula_counts_for_its_saved_value_and_is_refused_without_one():
    content = workbook(Blinds=[[*HEADER, "Ante"], [25, 50, 20, "=B2"]])
    with pytest.raises(UnreadableSheet, match=r"row 2: the ante '=B2'"):
        read(content)
    assert steps(edited(content, b"<f>B2</f><v />", b"<f>B2</f><v>50</v>")) == "25/50/50 20"


def test_blinds_that_became_a_date_are_refused():
    with pytest.raises(UnreadableSheet, match=r"row 2: .*a date"):
        read(workbook(Blinds=[["Blinds", "Minutes"], [datetime(2026, 5, 10), 20]]))


def test_the_worksheet_with_the_blinds_is_found():
    content = workbook(
        Payouts=[["Place", "Prize"], [1, 2]],
        Old=[HEADER, [5, 10, 20]],
        Blinds=[HEADER, [25, 50, 20]],
        hidden=["Old"],
    )
    assert steps(content) == "25/50 20"


def test_two_different_structures_are_refused():
    content = workbook(Turbo=[HEADER, [25, 50, 5]], Deep=[HEADER, [25, 50, 30]])
    with pytest.raises(UnreadableSheet, match="'Turbo' and 'Deep'"):
        read(content)


def test_a_refusal_names_the_worksheet():
    with pytest.raises(UnreadableSheet, match="worksheet 'Blinds', row 2"):
        read(workbook(Notes=[["Bring chairs"]], Blinds=[HEADER, [25, "5O", 20]]))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"<sheetData>", b"<sheetData>" + b" " * 2**23, "unpacks to over"),
        (b"<worksheet", b'<!DOCTYPE worksheet [<!ENTITY a "b">]><worksheet', "XML entities"),
        (b"</sheetData>", b"", "damaged"),
    ],
    ids=["padding", "entities", "broken"],
)
def test_a_workbook_that_would_cost_too_much_or_is_broken_is_refused(old, new, cause):
    with pytest.raises(UnreadableSheet, match=cause):
        read(edited(workbook(Blinds=[HEADER, [25, 50, 20]]), old, new))


def test_a_merge_of_the_whole_worksheet_builds_no_cells():
    content = workbook(Blinds=[HEADER, [25, 50, 20]], merges=["E5:F6"])
    assert steps(edited(content, b'"E5:F6"', b'"E5:XFD1048576"')) == "25/50 20"
