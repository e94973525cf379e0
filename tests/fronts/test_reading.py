"""Files as people save them give the same questions as clean ones."""

import csv
import datetime
import json
import random

import openpyxl
import pytest

from pyemot.batch import documents
from pyemot.batch.reading import Source
from pyemot.errors import InputError

A = "A crate holds 1,250 bolts; how many are in 48 crates?"
B = "Zoë walks 4 km an hour. How far does she walk in 3 hours?"
JA, JB = json.dumps({"id": "a", "question": A}), json.dumps({"id": "b", "question": B})


@pytest.fixture
def read(tmp_path):
    def rows(name, text, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(Source(tmp_path / name, **options).rows())

    return rows


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            page = book.create_sheet(title)
            for row in rows:
                page.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


WITH_IDS = {
    "clean.csv": f'id,question\na,"{A}"\nb,{B}\n',
    "excel.csv": f'\ufeffid;question\r\na;"{A}"\r\nb;{B}\r\n',
    "hint.csv": f'sep=;\nid;question\na;"{A}"\nb;{B}',
    "titled.csv": f'Questions\nWeek 3, class 5b\n\nid,question\na,"{A}"\nb,{B}\n',
    "padded-title.csv": f'Question,\n,\nid,question\na,"{A}"\n,\n\nb,{B}\n,\n',
    "asking-title.csv": f'How many of these can you solve?\nid,question\na,"{A}"\nb,{B}\n',
    "spaced.CSV": f'id , QUESTION \na, "{A}" \nb, {B}\n',
    "joined.csv": f'id,question\na,"{A}"\n\ufeffid,question\nb,{B}\n',
    "trailing.csv": f'id,question,,\na,"{A}",,\nb,{B},,\n',
    "synonym.csv": f'id,Word Problem\ra,"{A}"\rb,{B}\r',
    "fenced.csv": f'```csv\nid,question\na,"{A}"\nb,{B}\n```\n',
    "tabs.tsv": f"id\tquestion\na\t{A}\nb\t{B}\n",
    "tabs.txt": f"id\tQuestion\na\t{A}\nb\t{B}\n",
    "tabs.csv": f"question\tid\n{A}\ta\n{B}\tb\n",
    "clean.jsonl": f"\ufeff{JA}\r\n\r\n// the second\n{JB}",
    "case.jsonl": f"{JA}\n{JB.replace('question', 'Question')}\n",
    "lines.json": f"{JA}\n{JB}\n",
    "lines.txt": f"{JA}\n{JB}\n",
    "array.json": f"[\n{JA},\nnull,\n{JB},\n]",
    "array.jsonl": f"[{JA}, {JB}]",
    "wrapped.json": f'{{"title": "Week 3", "tags": ["x"], "data": [{JA}, {JB}]}}',
    "frame.json": json.dumps({"id": {"0": "a", "1": "b"}, "question": {"0": A, "1": B}}),
    "columns.json": json.dumps({"id": ["a", "b"], "question": [A, B]}),
    "by-id.json": json.dumps({"a": {"question": A}, "b": {"question": B}}),
    "pretty.jsonl": "\n".join(json.dumps(json.loads(line), indent=2) for line in (JA, JB)),
}
WITHOUT_IDS = {
    "one-column.csv": f"Question\n{A}\n{B}\n",
    "any-name.csv": f'Aufgabe\n"{A}"\n{B}\n',
    "headless.csv": f'"{A}"\n{B}\n',
    "lines.txt": f"\ufeff{A}\r\n\r\n\r\n  {B}",
    "headed.txt": f"Questions\n{A}\n{B}\n",
    "titled.txt": f"Homework for week 3\n=====\n- {A}\n- {B}\n",
    "sections.txt": f"{A}\nExercises\n{B}\n",
    "numbered.txt": f"1. {A}\n2) {B}\n",
    "wrapped.txt": A.replace(" how", "\nhow") + "\n\n" + B.replace(" How", "\nHow"),
    "texts.json": json.dumps([A, B]),
    "named-list.json": json.dumps({"questions": [A, B]}),
}


@pytest.mark.parametrize("name", WITH_IDS)
def test_tables_give_questions_and_their_other_columns(read, name):
    rows = [(row.question, row.cells, row.fault) for row in read(name, WITH_IDS[name])]
    assert rows == [(A, {"id": "a"}, ""), (B, {"id": "b"}, "")]


@pytest.mark.parametrize("name", WITHOUT_IDS)
def test_lists_give_questions(read, name):
    assert [(row.question, row.cells) for row in read(name, WITHOUT_IDS[name])] == [(A, {}), (B, {})]


def test_lines_that_each_stand_alone_are_not_joined(read):
    lines = ["Make 24 from 2, 5, 7 and 10.", "What is 7 times 8?", "", "what is 2+2", "what is 3+3"]
    assert [row.question for row in read("q.txt", "\n".join(lines))] == [line for line in lines if line]


def test_no_question_above_a_likely_name_is_dropped(read):
    assert [row.question for row in read("q.csv", f"{B}\nExercises\n{B}\n")] == [B, "Exercises", B]


def test_an_ambiguous_file_names_the_choices_and_column_settles_it(read):
    text = f"Nr;Deutsch;English\n1;Wie viel ist 2 mal 3?;{B}\n"
    with pytest.raises(InputError, match="--column from 'Nr', 'Deutsch', 'English'"):
        read("q.csv", text)
    with pytest.raises(InputError, match=r"no column 'French'.*'Nr', 'Deutsch', 'English'"):
        read("q.csv", text, column="French")
    assert [read("q.csv", text, column=column)[0].question for column in ("english", "3")] == [B, B]


@pytest.mark.parametrize("header", ["problem,prompt", "question,question", "Question,question"])
def test_two_likely_columns_are_not_guessed_between(read, header):
    with pytest.raises(InputError, match="not clear which column"):
        read("q.csv", f"{header}\nx,{B}\n")
    assert read("q.csv", f"{header}\nx,{B}\n", column="2")[0].question == B


def test_a_table_without_a_header_loses_no_row(read):
    assert [row.question for row in read("q.csv", f'1,"{A}",prompt\n2,{B},x\n', column="2")] == [A, B]


@pytest.mark.parametrize(
    ("line", "fault"),
    [(f"a,{A},x", "4 cells and the header 3"), (f"a,{A},", "4 cells"), (f'a,"{A},x', "does not close")],
)
def test_a_broken_row_is_never_half_read_and_spares_the_rest(read, line, fault):
    first, *rest = read("q.csv", f'id,question,note\n{line}\nb,{B},x\nc,"{A}",y\n')
    assert first.place == "line 2"
    assert fault in first.fault
    assert [(row.question, row.fault) for row in rest] == [(B, ""), (A, "")]


def test_broken_json_lines_are_bad_rows(read):
    rows = read("q.jsonl", f'{{"question": \n7\n{{"id": 1}}\n{{"question": 5}}\n{"[" * 5000}\n{JB}\n')
    assert [bool(row.fault) for row in rows] == [True] * 5 + [False]
    assert (rows[-1].place, rows[-1].question) == ("line 6", B)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("q.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "--encoding"),
        ("q.txt", B.encode("utf-16")[:-1], "--encoding"),
        ("q.xlsx", b"PK and no more", "not a readable .xlsx"),
        ("q.xls", b"", "Save it as .xlsx"),
        ("q.json", f"[\n{JA},\n{JB[:-5]}", "not JSON at line 3"),
        ("q.json", f"[{JA}", "not JSON"),
        ("q.json", "[" * 10**5 + "]" * 10**5, "not JSON"),
        ("q.json", json.dumps([A, "1" * 2**20]), "an item of over"),
        ("q.json", '["' + "1" * 2**21, "an item of over"),
        ("q.txt", "1 " * 2**20, "line 1 is over the limit"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_the_cause(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_only_a_well_formed_list_may_pass_the_limit_on_what_is_read_whole(read, monkeypatch):
    listed = f"[{JA}, {JB}]"
    wrapped = f'{{"data": {listed}}}'
    monkeypatch.setattr(documents, "LARGEST_WHOLE", len(wrapped))
    assert [row.question for row in read("q.json", wrapped)] == [A, B]
    assert len(read("q.json", f"[{JA}, {JB}, {JA}]")) == 3
    with pytest.raises(InputError, match=f"over {len(wrapped)} characters"):
        read("q.json", wrapped.replace("data", "datas"))


@pytest.mark.parametrize(
    "odd",
    [
        "NaN",
        "1e400",
        "1" * 30,
        '"a\tb"',
        '"\\udc00"',
    ],
)
def test_a_list_that_turns_loose_midway_keeps_each_item_once(read, monkeypatch, odd):
    monkeypatch.setattr(documents, "_CHUNK", 7)
    rows = read("q.json", f'[{JA}, {{"question": "Q", "n": {odd}}}, {JB}] // end')
    assert [(row.place, row.question) for row in rows] == [("item 1", A), ("item 2", "Q"), ("item 3", B)]


def test_a_workbook_with_a_title_an_offset_and_a_sheet_of_notes(workbook):
    table = [[None, "Week 3"], [], [None, "ID", "Question", "Due"], [None, 7, A, datetime.date(2030, 1, 2)], []]
    path = workbook(Notes=[["Hand in on Monday"]], Work=[*table, [None, 8, B]])
    assert [(row.place, row.question, row.cells) for row in Source(path).rows()] == [
        ("row 4", A, {"ID": 7, "Due": "2030-01-02"}),
        ("row 6", B, {"ID": 8, "Due": ""}),
    ]


def test_two_sheets_of_questions_need_a_choice(workbook):
    path = workbook(May=[["question"], [A]], June=[["question"], [B]])
    with pytest.raises(InputError, match="--sheet from 'May', 'June'"):
        Source(path).survey()
    assert [row.question for row in Source(path, sheet="june").rows()] == [B]


def test_whatever_csv_and_json_write_is_read_back(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "_CHUNK", 23)
    rng = random.Random(0)

    def text():
        return "x" + "".join(rng.choices(["a", "7", " ", ",", ";", "\t", '"', "\n", "é", "|", "]", "#"], k=20)) + "?"

    for _ in range(60):
        rows = [{"note": text(), "question": text()} for _ in range(rng.randint(1, 8))]
        with (tmp_path / "q.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, ["note", "question"], delimiter=rng.choice(",;\t|"))
            writer.writeheader()
            writer.writerows(rows)
        (tmp_path / "q.json").write_text(json.dumps(rows, indent=rng.choice([None, 1])))
        for name in ("q.csv", "q.json"):
            assert [row.cells | {"question": row.question} for row in Source(tmp_path / name).rows()] == rows
