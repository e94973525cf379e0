"""The instances on which a stored program was confirmed, as the memory keeps them."""

import json
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from pyemot.errors import InputError
from pyemot.memory import Schema
from pyemot.wordmath.distil import Problem, distil
from pyemot.wordmath.numerals import write
from pyemot.wordmath.replay.wording import roles


@dataclass(frozen=True)
class Instance:
    """`roles` is None where they were not recorded. `unit` is that of the checked answer."""

    numbers: tuple[Fraction, ...]
    roles: str | None
    unit: str = ""

    @classmethod
    def of(cls, problem: Problem, unit: str = "") -> "Instance":
        return cls(tuple(numeral.value for numeral in problem.written), roles(problem), unit)

    def is_like(self, other: "Instance") -> bool:
        """Whether, given the same wording, the two ask the same thing."""
        return self.roles == other.roles and len(self.numbers) == len(other.numbers)

    def written(self) -> str:
        record = {"numbers": list(map(write, self.numbers)), "roles": self.roles, "unit": self.unit}
        return json.dumps(record, ensure_ascii=False)


def instances(schema: Schema) -> list[Instance]:
    """Evidence that cannot be read, as may come from an edited export, confirms nothing."""
    found = []
    for line in schema.evidence:
        with suppress(ValueError, TypeError, KeyError, ZeroDivisionError, InputError):
            found.append(_read(line) if line.startswith("{") else _read_bare(line, schema))
    return found


def _read(line: str) -> Instance:
    record = json.loads(line)
    return Instance(tuple(map(Fraction, record["numbers"])), record["roles"], str(record["unit"]))


def _read_bare(line: str, schema: Schema) -> Instance:
    """Version 0.1 kept a word and the numbers. Only the first instance's roles are known, from its question."""
    numbers, first = tuple(map(Fraction, line.split()[1:])), Instance.of(distil(schema.description))
    return Instance(numbers, first.roles if numbers == first.numbers or not first.roles else None)
