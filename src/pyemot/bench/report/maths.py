"""Turns the LaTeX in a text into MathML, which browsers show with no script. Sums of money stay as they are."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

_FORMULA = re.compile(
    r"\\\[(.{1,2000}?)\\\]|\$\$(.{1,2000}?)\$\$|\\\((.{1,2000}?)\\\)"
    r"|(?<![\\\w])\$(?![\d.,]+[\s,;/-]+[A-Za-z$]{2})([^\s$](?:(?:\\\$|[^$\n]){0,500}?[^\s$\\])?)\$(?!\w)"
    r"|(\\(?:boxed|d?frac|sqrt)(?:\{(?:[^{}]|\{[^{}]*\})*\}){1,2})",
    re.DOTALL,
)
_TAG = re.compile(r"math|m(row|i|n|o|text|space|frac|sqrt|root|su[bp]|subsup|over|under|underover|table|tr|td|enclose)")
_ATTRIBUTES = ("stretchy", "linethickness", "mathvariant", "accent")


def with_maths(text: str) -> Markup:
    parts, done = [], 0
    for found in _FORMULA.finditer(text):
        try:
            formula = _written(convert_to_element(next(filter(None, found.groups()))))
        except Exception:  # the converter's errors share no base class
            continue
        parts += [escape(text[done : found.start()]), formula]
        done = found.end()
    return Markup().join([*parts, escape(text[done:])])


def _written(node: Element) -> Markup:
    """A model wrote the formula, so only plain tags and attributes pass, and all text is escaped."""
    tag = node.tag if _TAG.fullmatch(node.tag) else "mrow"
    kept = (Markup(' {}="{}"').format(name, node.get(name)) for name in _ATTRIBUTES if name in node.attrib)
    inside = escape(html.unescape(node.text or "")) + Markup().join(map(_written, node))
    return Markup("<{0}{1}>{2}</{0}>").format(tag, Markup().join(kept), inside)
