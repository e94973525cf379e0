"""The phrases in which people state a puzzle. Each says no more than `Puzzle` can hold."""

import re

from pyemot.wordmath.numerals import CARDINALS


def _any(*choices: str) -> str:
    return f"(?:{'|'.join(choices)})"


def _list(item: str) -> str:
    return rf"{item}(?:,? ?(?:(?:and|or|nor|&) )?{item})*"


_WORDS = sorted(CARDINALS, key=len, reverse=True)
_UNITS = [word for word in _WORDS if 0 < CARDINALS[word] < 10]
_TENS = [word for word in _WORDS if CARDINALS[word] >= 20]
_SPELLED = rf"(?:{_any(*_TENS)}[- ]{_any(*_UNITS)}|{_any(*_WORDS)})"
NUMBER = rf"(?:0|[1-9]\d{{0,8}}|{_SPELLED})"
_END = r"(?![\w%/!]|\.\d)"
# One entry of the list: "8", "an 8" or "two 8s".
ENTRY = rf"(?:({_any(*_UNITS)}) ({NUMBER})(?:'?s|es)|(?:an? )?({NUMBER})){_END}"
_ENTRIES = rf"{ENTRY}(?:(?: ?[,;] ?| )(?:(?:and|&) )?{ENTRY})*"
_TARGET = rf"(?P<target>[1-9]\d{{0,2}}(?:,\d{{3}})+|{NUMBER})(?:(?<= 24)!)?{_END}"

OPERATOR_NAMES = {
    "+": r"\+|add(?:itions?|ing)?\b|plus\b",
    "-": r"-(?!\w)|subtract(?:ions?|ing)?\b|minus\b",
    "*": r"[*×·]|x\b|multipl(?:y|ying|ications?)\b|times\b",
    "/": r"[/÷]|divi(?:de|ding|sions?)\b",
}
_OPERATOR = _any(*OPERATOR_NAMES.values())
_BRACKETS = r"(?:parenthes[ei]s|parens|brackets|\( ?,? ?\))"
_OPERATORS = rf"(?P<operators>{_list(_any(_OPERATOR, _BRACKETS))})"
_NEVER_ALLOWED = _any(
    r"(?:repeat(?:s|ing|ed)?|repetitions?|reus(?:e|ing))(?: (?:of )?(?:a |any |the )?(?:number|digit|card)s?)?",
    r"concatenat(?:ion|ing)(?: (?:of )?digits)?|(?:joining|combining) digits",
    r"powers?|exponents?|exponentiation|factorials?|(?:square )?roots?|decimal points?",
)
_BANNED = rf"(?P<banned>{_list(_any(_OPERATOR, _NEVER_ALLOWED))})"
_OPERATIONS = (
    r"(?:(?:the|any|any of the) )?(?:(?:4|four) )?"
    r"(?:(?:basic|standard|usual|normal|elementary|simple|arithmetic(?:al)?|math(?:s|ematical)?) )*"
    r"(?:operat(?:or|ion)s|arithmetic|maths?)"
)
_NOUN = r"(?:number|digit|card|integer|value|tile)"
_THE_NUMBERS = (
    r"(?:(?:all|each|each one|every one)(?: of)? )?(?:(?:the|these|those|my) )?(?:(?:following|given) )?"
    rf"(?:(?P<count>{NUMBER}) )?(?:(?:given|input) )?{_NOUN}s"
)
_EACH_NUMBER = _any(_THE_NUMBERS, rf"(?:each|every) (?:(?:given|input) )?{_NOUN}", "(?:each|all) of them|them all")
_ONCE = r"(?:(?:exactly|only|just) )?(?:once(?: and only once| only)?|one time)(?: each)?"
_IS_USED = r"(?: (?:(?:must|should|has to|can|may) (?:only )?be|is|are))?(?: used)?"
_USE = r"(?:(?:you|i|we) (?:must|have to|need to|should) |by )?(?:use|using|uses)"
_MAY_USE = rf"(?:(?:you|i|we) (?:can|may|are allowed to)(?: only)? use|(?:only )?{_USE}|with)"
_BEFORE_OPERATORS = rf"(?:{_MAY_USE} )?(?:only |just |any of )?(?:{_OPERATIONS}:? \(?)?"
_ALLOWED = r"(?:(?:is|are) )?(?:allowed|permitted|fine|ok|okay)"
_MAKE = _any(
    r"makes?|making|gets?(?: to)?|getting(?: to)?|reach(?:es|ing)?|obtain(?:ing)?|produces?|forms?|hit|gives?|yields?",
    r"creates?|build|achieve|arrive at|(?:come|end) up with|comes? (?:out )?to|evaluat(?:es?|ing) to",
    r"result(?:s|ing)? in|with (?:a|the) value(?: of)?",
    r"(?:is )?equal to|equals?|equall?ing|into|(?:whose|(?:so|such) that the) (?:value|result) (?:is|equals)",
)
_NAMED_TARGET = r"(?:(?:exactly|(?:the|a) (?:target number|number|value|target|total|result)(?: of)?) )?"
_EXPRESSION = r"(?:an?|one) (?:(?:valid|single|arithmetic|math(?:s|ematical)?) )*(?:expression|equation|formula)"
_PLEASANTRY = _any(
    r"please|hi|hello|hey|thanks|thank you|ok|okay|so|now|then|and|but|that|which|where|such that|to|for|in|it",
    r"(?:how )?(?:can|could|do|would|might) (?:you|i|we|one)|can|is it possible|is there (?:a|any) (?:way|solution)",
    r"(?:find|show me|give me) (?:a|one) (?:way|solution)|(?:show|tell) me how|how|if so|if possible|help(?: me)?",
    r"(?:i|we) (?:need|want|have) to|i'?m (?:trying to|stuck(?: on)?)|try|let'?s|(?:your|the) (?:task|goal|aim) is to",
    r"solve(?: this| it)?|play(?:ing)?|(?:i'?m|i am|we'?re) playing|(?:here is|here's) (?:a|my) puzzle|puzzle",
    r"what(?: is|'s) (?:a|the) solution|(?:a )?solution|is (?:it|this) (?:solvable|possible)|any ideas",
    r"(?:my (?:kid|child|son|daughter) (?:has|needs)|(?:i|we) (?:was|were|am|are) asked) to",
    r"(?:or )?(?:say|tell me) (?:if|that) it(?: is|'s) impossible|show (?:your work|the steps)",
)

# A phrase's kind is its letter in the grammar of wording.py.
_PHRASES = [
    ("G", rf"(?:(?:the|a|this) )?game(?: of)? ?{_TARGET}(?: puzzle)?(?: -)?"),
    ("G", r"(?:solve|play) (?P<target>24)(?=:| with| for)"),
    ("G", rf"(?:(?:the|a|this) )?(?:make )?{_TARGET}(?:[ -](?:points?|card|math))?[ -](?:game|puzzle|points)(?: -)?"),
    ("T", rf"(?:{_MAKE} |= ?){_NAMED_TARGET}{_TARGET}"),
    ("T", rf"{_NAMED_TARGET}{_TARGET} be (?:made|obtained|reached|formed)"),
    ("L", rf"(?:(?:the|my|our|your) )?(?:target|goal)(?: number| value)?(?: is| of| ?[:=])? ?{_TARGET}"),
    ("N", rf"(?:(?:each|all) of )?(?P<numbers>{_ENTRIES})"),
    ("N", rf"(?:{_THE_NUMBERS}|input|my hand)(?: are| is)?(?: ?[:=])? ?[(\[{{]?(?P<numbers>{_ENTRIES})"),
    (
        "U",
        r"(?:by )?(?:us(?:e|es|ing)|combin(?:e|ing))(?: only| just)?|(?:with|from)(?: only| just)?",
    ),
    ("U", r"(?:i|you|we)(?: have|'ve got| have got| got| drew| (?:are|am|was|were) (?:given|dealt))"),
    (
        "U",
        r"take|out of|turn|given|(?:re)?arrange|(?:what|which) combination of",
    ),
    ("U", rf"{_USE}|(?:can )?be (?:combined|used)"),
    ("N", rf"is (?P<numbers>{_ENTRIES}) (?:solvable|possible)"),
    ("R", rf"{_THE_NUMBERS}|them|these"),
    ("E", rf"(?:(?:find|write|give(?: me)?|create|make|build|form|construct|what is|what's|is there) )?{_EXPRESSION}"),
    (
        "1",
        rf"(?:{_USE} |with )?{_EACH_NUMBER}{_IS_USED} {_ONCE}",
    ),
    ("1", rf"{_USE} {_EACH_NUMBER}|{_EACH_NUMBER.replace('?P<count>', '?P<recount>')} must be used"),
    ("o", rf"(?:{_USE} )?(?:each (?:one )?)?(?:used )?{_ONCE}"),
    (
        "A",
        rf"{_BEFORE_OPERATORS}{_OPERATORS}(?: operat(?:or|ion)s)?(?: only)?",
    ),
    ("A", rf"(?:allowed (?:operat(?:or|ion)s)|operat(?:or|ion)s allowed)(?: are)?:? {_OPERATORS}"),
    ("P", rf"(?:you|i|we) (?:can|may|are allowed to) (?:only )?{_OPERATORS}(?: them)?"),
    ("P", rf"(?:only )?{_OPERATORS} {_ALLOWED}"),
    ("a", rf"(?:{_MAY_USE} )?(?:only |just )?{_OPERATIONS}(?: only)?"),
    ("B", rf"(?:without(?: using)?|(?:with )?no|(?:you )?(?:do not|don't|cannot|can't|may not) use|except) {_BANNED}"),
    ("B", rf"{_BANNED} (?:(?:is|are) )?(?:not allowed|forbidden)"),
    ("-", rf"(?:in )?(?:any|whatever) order|fractions {_ALLOWED}|as needed|if needed"),
    ("-", _PLEASANTRY),
]
PHRASES = [(kind, re.compile(rf"(?:{pattern})(?:(?<!\w)|(?!\w))")) for kind, pattern in _PHRASES]
PUNCTUATION = re.compile(r"""(?:[ ,;:?"()\[\]{}]|\.(?!\d)|(?<!\d)!|(?<=\w )-(?= (?!and|or|only)[a-z]))*""")
