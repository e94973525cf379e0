"""The manual agrees with the code, and its links lead somewhere."""

import re
from pathlib import Path

import pytest
import reference

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_reference_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "Run: uv run python tests/reference.py"


def test_the_reference_has_every_variable_that_is_read():
    sources = "".join(file.read_text("utf-8") for file in ROOT.glob("src/**/*.py"))
    read = set(re.findall(r"""["']((?:EMOT|OPENAI)_[A-Z_]+)["']""", sources))
    assert read == {*reference.VARIABLES, *reference.flag_variables()}


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def is_broken(file, anchor):
        target = page.parent / file if file else page
        return not target.exists() or (anchor and anchor not in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    assert [link for link in links if is_broken(*link)] == []
