"""Game of 24 and its variants: recognises one in plain words, and checks a solution exactly."""

import ast
import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations

from pyemot.errors import InputError
from pyemot.wordmath.arithmetic import OPERATORS, evaluate, parse
from pyemot.wordmath.numerals import CARDINALS, words

MOST_NUMBERS = 6
IMPOSSIBLE = "impossible"

_INTEGER = r"(?<![\w.$/-])\d{1,9}(?![\w%/]|\.\d)"
_LIST = re.compile(rf"{_INTEGER}(?:(?:\s*[,;]\s*|\s+)(?:(?:and|&)\s+)?(?:an?\s+)?{_INTEGER})+")
_GAME = re.compile(r"\bgame of (\d+)\b|\b(\d+)[ -](?:game|puzzle|points?)\b")
_TARGET = re.compile(
    r"(?:\b(?:makes?|making|gets?|getting|reach(?:es|ing)?|obtain(?:ing)?|equals?|equall?ing|target|produces?|forms?"
    r"|hit|gives?|yields?|creates?|into|evaluates?|results?|value|total|arrive|comes? out|up with|goal)\b"
    r"(?:\s+(?:to|of|is|in|at|exactly|the|a|number|value|target|total|result))*:?|=)"
    r"\s*(\d{1,9}(?:,\d{3}(?![\d,]))?)(?![\w%/]|\.\d)"
)
_NAMES = {
    "+": r"\+|\badd(?:ition|ing)?\b|\bplus\b",
    "-": r"(?<![a-z])[-−–](?![a-z])|\bsubtract(?:ion|ing)?\b|\bminus\b",
    "*": r"[*×]|\bx\b|\bmultipl(?:y|ying|ication)\b|\btimes\b",
    "/": r"[/÷]|\bdivi(?:de|ding|sion)\b",
}
_WITHOUT = re.compile(r"\b(?:without|no|not|never|except|cannot|can't|don't|avoid)\b[^.?;]*?(?=\bto\b|[.?;]|, |$)")
_ABOUT_EXPRESSIONS = re.compile(r"\b(?:expression|arithmetic|operat(?:or|ion)s|once)\b|\+.{0,6}[-−*×]")
# Ways to say what every puzzle's rules say anyway.
_USUAL_RULES = re.compile(
    r"\b(?:each|all|every one) of\b|\bout of\b|\b(?:any|whatever) order\b|\bfractions (?:are )?(?:allowed|fine|ok)\b"
    r"|\b(?:no|without|not|never|don't)(?:,? (?:or )?(?:repe[at]|reus|concat|power|expon|factorial|root)\w*)+"
)
# Rules that the search and the checker do not know. Such a puzzle goes to the model like any other question.
_OTHER_RULES = re.compile(
    r"\b(?:how (?:many|much)|what (?:is|are) (?!an? )|up to|fewest|least|most|larg|small|clos|near|probab|order|power"
    r"|expon|factorial|root|concat|join|twice|repeat|reus|again|more than|some|any (?:of|number)|subset|optional"
    r"|need not|whole|integers? (?:only|result|div)|fraction|negative|intermediate|decimal|modul|remainder|different"
    r"|all (?:the )?(?:ways|sol)|distinct|must (?:include|contain|start|end)|each op|every op|of (?:the|these)|why"
    r"|first|last|before|after|left to right|(?:one|single|same) op)|[\^√]|\d!"
)
# Without a word about expressions, a question must keep to these words to be taken for a puzzle.
_PLAIN = frozenset(
    words(
        "a all an and any are arrive at can cards combine could create do each equal equals exactly find five form "
        "four from get given goal have help hit how i if into is it make me my number numbers obtain of only out "
        "please possible produce reach result show six so solve target that the them there these they this three to "
        "total turn up use using value way we with you come"
    )
)


@dataclass(frozen=True)
class Puzzle:
    """Use every number exactly once, with brackets and the operators allowed, to make the target."""

    numbers: tuple[int, ...]
    target: int
    operators: str = "+-*/"

    def fault(self, expression: str) -> str:
        """What is wrong with a solution; empty if nothing is."""
        try:
            tree = parse(expression)
            value = evaluate(tree)
        except ValueError as error:
            return str(error)
        except ZeroDivisionError:
            return "it divides by zero"
        nodes = list(ast.walk(tree))
        if Counter(node.value for node in nodes if isinstance(node, ast.Constant)) != Counter(self.numbers):
            return f"it does not use each of {', '.join(map(str, self.numbers))} exactly once"
        if any(OPERATORS[type(node.op)][0] not in self.operators for node in nodes if isinstance(node, ast.BinOp)):
            return f"it uses an operator other than {' '.join(self.operators)}"
        return "" if value == self.target else f"it equals {value}, not {self.target}"

    def solvable(self) -> bool:
        """By exhaustion, in a way of its own, so that a schema's claim of impossibility is not taken on trust."""
        operations = [function for symbol, function in OPERATORS.values() if symbol in self.operators]
        divide = OPERATORS[ast.Div][1]

        @cache
        def values(numbers: tuple[int, ...]) -> frozenset[Fraction]:
            if len(numbers) == 1:
                return frozenset([Fraction(numbers[0])])
            parts = {part for size in range(1, len(numbers)) for part in combinations(numbers, size)}
            return frozenset(
                operation(left, right)
                for part in parts
                for left in values(part)
                for right in values(tuple(sorted((Counter(numbers) - Counter(part)).elements())))
                for operation in operations
                if right or operation is not divide
            )

        return self.target in values(tuple(sorted(self.numbers)))


def recognise(question: str) -> Puzzle | None:
    """None unless every number in the question is accounted for and it states no rule beyond those of `Puzzle`."""
    text = _USUAL_RULES.sub("all", question.lower())
    text = re.sub(r"\btwenty[- ]four\b", "24", text)
    game = _GAME.search(text)
    text = _GAME.sub("game", text)
    stated = {int(match.replace(",", "")) for match in _TARGET.findall(text)}
    rest = _TARGET.sub(" make ", text)
    if not _LIST.search(rest):
        rest = re.sub(r"[a-z]+", lambda word: str(CARDINALS.get(word[0], word[0])), rest)
    targets = stated or ({int(game[1] or game[2])} if game else set())
    lists = _LIST.findall(rest)
    if len(targets) != 1 or len(lists) != 1:
        return None

    numbers = tuple(map(int, re.findall(r"\d+", lists[0])))
    rest = re.sub(r"\b(?:4|four) (?=basic|arithmetic|operat)", "", _LIST.sub(" ", rest))
    rest = re.sub(rf"\b{len(numbers)} (?=numbers|cards)", "", rest)
    operators = _operators(rest)
    plain = _PLAIN.issuperset(words(re.sub("|".join([*_NAMES.values(), _WITHOUT.pattern]), " ", rest)))
    if re.search(r"\d", rest) or _OTHER_RULES.search(rest) or not operators:
        return None
    if not (game or _ABOUT_EXPRESSIONS.search(rest) or (plain and len(numbers) > 2)):
        return None
    if len(numbers) > MOST_NUMBERS:
        raise InputError(f"The puzzle has {len(numbers)} numbers; the search takes at most {MOST_NUMBERS}.")
    return Puzzle(numbers, targets.pop(), operators)


def _operators(text: str) -> str:
    """The operators that the wording allows; empty where it forbids something else, such as brackets, or is unclear."""

    def named(part: str) -> set[str]:
        return {symbol for symbol, name in _NAMES.items() if re.search(name, part)}

    bans = _WITHOUT.findall(text)
    if not all(named(ban) and not re.search("bracket|parenthes", ban) for ban in bans):
        return ""
    allowed = named(_WITHOUT.sub(" ", text))
    if len(allowed) == 1 and "only" not in text:
        if allowed != {"-"} or re.search("subtract|minus", text):
            return ""
        allowed = set()  # a dash between clauses
    return "".join(symbol for symbol in _NAMES if symbol in (allowed or _NAMES) and symbol not in named(" ".join(bans)))
