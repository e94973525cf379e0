"""The words around a number that change what it says."""

import re

# Words that give a number its sign: those for down, and those for up.
DIRECTIONS = (
    (r"loss|los[et]s?", r"profit|gain(?:s|ed)?"),
    (r"decreased?s?|decline|drop(?:s|ped)?|falls?|fell|down|reduction", r"increased?s?|rises?|rose|growth|up"),
    (r"short(?:fall|age)?|deficit|debt|overdrawn|under", r"surplus|excess|over(?= budget)"),
    (r"less|fewer", r"more|extra"),
    (r"below|lower|bce?", r"above|higher|ad|ce"),
    (r"earlier|early|slower|younger|shorter|lighter|cheaper", r"later|late|faster|older|longer|taller|heavier"),
)
DIRECTION = re.compile(rf"\b(?:{'|'.join(word for pair in DIRECTIONS for word in pair)})\b", re.IGNORECASE)

_OPERATIONS = (
    r"plus|minus|negative|divided|multiplied|factorial|(?<!of )pi|mod|[ap]m|o'clock|remainder"
    r"|hundreds?|thousands?|millions?|billions?"
)
# These are also everyday words, so they count only close to the number.
_NEARBY = (
    r"not|no|never|cannot|\w+n't|or|but|except|least|most|half|halves|twice|double|triple|root|power|log|squared|cubed"
    r"|january|february|march|april|june|july|august|september|october|november|december"
)
_MORE_TO_IT = (
    r"(?:and|or) (?:an? )?(?:half|quarter|third|no|zero|one|two|three|four|five|six|seven|eight|nine|ten)"
    r"|or (?:more|less|fewer|so)|at (?:least|most)$|(?:is|are) (?:not (?:right|correct|enough)|wrong|incorrect)"
)
_AFTER = re.compile(rf"^\W*(?:and|{_NEARBY})\b(?!-)|\b(?:{_OPERATIONS}|{_MORE_TO_IT})\b", re.IGNORECASE)
_BEFORE = re.compile(
    rf"\b(?:{_NEARBY}|{_OPERATIONS})\b(?: \w+){{0,3}}\W*$"
    r"|\b(?:and|than|over|under|above|below|nearly|almost|square|cube|times)\W*$",
    re.IGNORECASE,
)


def alters_after(words: str) -> bool:
    """`5 or more` and `5 hours and a half` are not 5, but `5 cats and dogs` is."""
    return bool(_AFTER.search(words))


def alters_before(words: str) -> bool:
    """`not 5` and `the square root of 5` are not 5."""
    return bool(_BEFORE.search(words))
