"""Brings Markdown, LaTeX and Unicode down to one plain spelling."""

import re
import unicodedata
from collections.abc import Callable

from pyemot.wordmath.numerals import ascii_digits

_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑－", "-")
    | dict.fromkeys("\u00a0\u202f\u2009~", " ")
    | {"′": "'", "’": "'", "″": '"', "”": '"', "⁄": "/", "÷": "/", "×": "*", "·": "*", "⋅": "*", "％": "%", "：": ":"}
    | {"≤": "<=", "≥": ">=", "≠": "!=", "℃": "°C", "℉": "°F", "º": "°", "，": ", ", "。": ".", "`": ""}
)
_COMMANDS = (
    {"times": "*", "cdot": "*", "div": "/", "pm": "±", "pi": "π", "infty": "∞", "approx": "≈", "cup": " ∪ "}
    | {"le": "<=", "leq": "<=", "ge": ">=", "geq": ">=", "lt": "<", "gt": ">", "ne": "!=", "neq": "!=", "in": " in "}
    | {"left": "", "right": "", "displaystyle": "", "quad": " ", "qquad": " ", "degree": "°", "euro": "€"}
    | {"theta": "θ", "alpha": "α", "beta": "β", "lambda": "λ", "pounds": "£", "emptyset": "no solution"}
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_GROUP = r"\{([^{}]*)\}"
_INNERMOST: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (rf"\\(?:text\w*|math\w+|boxed|mbox|operatorname) ?{_GROUP}", r"\1"),
    (r"(\d?) ?\\[dtc]?frac ?\{(-?\d+)\} ?\{(\d+)\}(?![\w\\(^])", r"\1 \2/\3"),
    (rf"\\[dtc]?frac ?{_GROUP} ?{_GROUP}", lambda m: f" {_bracketed(m[1], '[-+/]')}/{_bracketed(m[2], r'\D.|.\D')} "),
    (rf"\\sqrt ?\[(\d+)\] ?{_GROUP}", r"(\2)^(1/\1)"),
    (r"\\sqrt ?\{(\d+)\}", r"√\1"),
    (rf"\\sqrt ?{_GROUP}", r"√(\1)"),
    (r"\^\{(-?\w+)\}(?<![a-z\d][a-z]\})", r"^\1"),
    (rf"\^{_GROUP}", r"^(\1)"),
)


def plain(text: str) -> str:
    text = re.sub(r"[¼-¾⅐-⅞]", lambda part: " " + unicodedata.normalize("NFKC", part[0]), ascii_digits(text))
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: "^" + power[0].translate(_RAISED), text)
    text = _without_latex(text.translate(_SIGNS))
    text = re.sub(r"(?<=\d\s)(?:x|X)(?=\s\d)|(?<=\d)x(?=10\^)", "*", text).replace("+/-", "±").replace("**", "^")
    text = re.sub(r"(?<=\d)( ?(?:[ckm]?m|ft))([23])$", r"\1^\2", text.rstrip(". "))
    text = re.sub(r"\b([ap])\. ?m\b\.?", r"\1m", " ".join(text.split()), flags=re.IGNORECASE)
    text = re.sub(r"((?:^|[,(\[=]) ?)- (?=\d)", r"\1-", re.sub(r"(?<=[(\[]) | (?=[,)\]])", "", text))
    text = re.sub(r"^(\$?)- (?=[$\d])", r"\1-", text.strip(" *_:"))
    return re.sub(r"(?<!\d)!+$", "", re.sub(r'\."$', "", text).rstrip("., ")).strip(" *_")


def unbold(text: str) -> str:
    """Stars between two operands are a power."""
    return re.sub(r"(?<=[\w)]) \*\* (?=[\w(])|(?<=[\w)])\*\*(?=[\w(-])|(\*\*)", lambda m: "" if m[1] else m[0], text)


def _without_latex(text: str) -> str:
    # A pair of dollar signs encloses mathematics, unless the second one starts a price.
    text = re.sub(r"(?<![\\\d])\$\$?((?:\\\$|[^$])+?)(?<![\\\s])\$\$?(?! ?[\d-])", r"\1", text)
    text = re.sub(r"\\begin\{[pb]?matrix\}(.*?)\\end\{[pb]?matrix\}", _rows, text, flags=re.DOTALL)
    text = re.sub(r"\^\{?\\circ\}? ?", "°", text.replace("{,}", ","))
    text = re.sub(r"(\\[dtc]?frac) ?(\d|\{[^{}]*\}) ?(\d|\{[^{}]*\})", _braced_arguments, text)
    text = re.sub(r"\\sqrt ?(?=\d)", "√", text)
    text = re.sub(r"\\([a-z]+)", lambda command: _COMMANDS.get(command[1], command[0]), text)
    while True:
        before = text
        for pattern, replacement in _INNERMOST:
            text = re.sub(pattern, replacement, text)
        if text == before:
            break
    text = re.sub(r"\\[,;: ]", " ", text)
    return re.sub(r"\\[!()\[\]]|\\(?=[$%{}]|sin|cos|tan|cot|sec|csc|arc|ln|log|exp)", "", text)


def _rows(matrix: re.Match[str]) -> str:
    rows = [", ".join(map(str.strip, row.split("&"))) for row in matrix[1].split("\\\\") if row.strip()]
    return f"[[{'], ['.join(rows)}]]" if len(rows) > 1 and "&" in matrix[1] else f"({', '.join(rows)})"


def _bracketed(text: str, if_it_has: str) -> str:
    return f"({text.strip()})" if re.search(if_it_has, text.strip()) else text.strip()


def _braced_arguments(fraction: re.Match[str]) -> str:
    return fraction[1] + "".join("{" + argument.strip("{}") + "}" for argument in fraction.groups()[1:])
