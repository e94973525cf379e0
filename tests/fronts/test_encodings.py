"""Short files, as spreadsheets around the world save them."""

import json

import pytest

from pyemot import InputError
from pyemot.batch.reading import Source

QUESTIONS = {
    "cp1252": [
        "Zoë pays 3 € a pen. What do 4 cost?",
        "A pen costs £3. What do 4 cost?",
        "Tom eats ½ of 12 cakes. How many are left?",
        "René has ¾ of 20 pens. How many?",
        "What is 12 × 4 ÷ 3?",
        "What is 5³?",
        "Tom’s 3 pens cost $4 – what do 5 cost?",
        "João tem 3 maçãs e compra 2. Quantas são?",
        "Søren køber 3 æbler à 5 kr. Hvad koster de?",
    ],
    "cp1250": ["Paweł ma 3 jabłka i kupił 5 więcej. Ile ma jabłek?"],
    "cp1251": ["У Маши 3 яблока, она купила ещё 5. Сколько яблок?"],
    "cp1254": ["Ayşe'nin 3 elması var, 5 tane daha aldı. Kaç elması var?"],
    "cp932": ["りんごが3個あります。5個買うと何個になりますか？"],
    "gbk": ["小明有3个苹果，又买了5个，一共有几个？"],
}
ALL = [question for questions in QUESTIONS.values() for question in questions]


@pytest.fixture
def saved(tmp_path):
    def save(text, codec, name="q.csv", **options):
        (tmp_path / name).write_bytes(text.encode(codec))
        return Source(tmp_path / name, **options)

    return save


def questions(source):
    return [row.question for row in source.rows()]


@pytest.mark.parametrize(("encoding", "text"), [(key, text) for key, texts in QUESTIONS.items() for text in texts])
def test_a_csv_in_a_windows_code_page(saved, encoding, text):
    source = saved(f"id;question\r\n1;{text}\r\n", encoding)
    assert questions(source) == [text] and "--encoding" in source.doubt()


@pytest.mark.parametrize(
    "text", ["Müller eats 2½ of 12 cakes. How many are left?", "Müller pays ¥500 and 25¢. How much?"]
)
def test_other_rows_settle_what_one_row_leaves_open(saved, text):
    rows = [text, "How many pens are in the box if there are 4?", "What is the sum of 3 and 5?"]
    assert questions(saved("\r\n".join(["id;question", *(f"1;{row}" for row in rows)]), "cp1252")) == rows


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_read_without_a_word(saved, encoding):
    for text in ALL:
        source = saved(f"id\tquestion\r\n1\t{text}\r\n", encoding, "q.txt")
        assert (questions(source), source.doubt()) == ([text], "")
    assert questions(saved(json.dumps(ALL, ensure_ascii=False), encoding, "q.json")) == ALL


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_late_first_symbol_decides(saved, encoding):
    assert questions(saved("question\n" + "What is 3 + 5?\n" * 20_000 + ALL[1], encoding))[-1] == ALL[1]


@pytest.mark.parametrize("text", ['<meta charset="windows-1252">', "# coding: cp1251", "\x1b[1m", "\x07\x01\x02"])
def test_what_a_utf8_file_says_does_not_change_how_it_is_read(saved, text):
    assert questions(saved(f"note;question\n{text};{ALL[2]}\n", "utf-8")) == [ALL[2]]


@pytest.mark.parametrize("encoding", ["mac-roman", "utf-16-le", "utf-8"])
def test_a_named_encoding_overrules_the_guess(saved, encoding):
    mark = "\ufeff" * encoding.startswith("utf")
    source = saved(f"{mark}id;question\n1;{ALL[0]}\n", encoding, encoding=encoding)
    assert [(row.cells, row.question) for row in source.rows()] == [({"id": "1"}, ALL[0])] and not source.doubt()


@pytest.mark.parametrize(("name", "cause"), [("utf-8", "not utf-8"), ("excel", "no encoding"), ("hex", "no encoding")])
def test_a_wrong_name_is_refused(saved, name, cause):
    with pytest.raises(InputError, match=cause):
        questions(saved(ALL[0], "cp1252", encoding=name))


def test_the_command_shows_its_guess(saved, emot, endpoint):
    path = saved(f"id;question\r\n1;{ALL[0]}\r\n", "cp1252").path
    command = ["solve", "--file", path, "--json", "--method", "cot", "--base-url", endpoint(["The answer is 12."]).url]
    done = emot(*command)
    assert json.loads(done.stdout)["question"] == ALL[0] and "'Zoë', '€'" in done.stderr
    assert json.loads(emot(*command, "--encoding", "cp1251").stdout)["question"].startswith("Zoл")
