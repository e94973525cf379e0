"""Asks the model for reasoning and for programs, and turns each reply into a candidate answer."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from pyemot.budget import Budget
from pyemot.memory.schema import Schema
from pyemot.models import Message, Model, Reply, Request, ask, is_small
from pyemot.templates import render
from pyemot.trace import Trace
from pyemot.wordmath import assumptions, objections
from pyemot.wordmath.anchor import anchor, find_program
from pyemot.wordmath.answers import Answer, find_answer, own_part
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import numerals, spelled
from pyemot.wordmath.settings import Settings

_TURN = re.compile(r"^<\|(system|user|assistant)\|>\n", re.MULTILINE)
_SMALL_TOKENS, _LARGE_TOKENS = 400, 2048
_ROOM_TO_FINISH = 1024  # for reasoning, which is lost if it is cut
_SAMPLING_TEMPERATURE = 0.6


@dataclass(frozen=True)
class Candidate:
    """A piece of reasoning or a program, with its answer or the reason why it has none.

    An `objection` says why the question has no answer, and `readings` gives an answer for each of its readings.
    """

    source: Literal["reasoning", "program"]
    text: str = ""
    answer: Answer | None = None
    error: str = ""
    assumptions: tuple[str, ...] = ()
    objection: str = ""
    readings: str = ""

    @property
    def said(self) -> str:
        return str(self.answer or self.objection or "no answer")


@dataclass(frozen=True)
class Proposer:
    """The model's side of one problem. Sample 0 is greedy; later ones are drawn at a temperature.

    The user's house `rules` and the model's own `brief` of the question go with the question in every prompt.
    `unsure` are the rules, told or not, of which it is unclear whether they apply.
    """

    problem: Problem
    model: Model
    settings: Settings
    budget: Budget
    trace: Trace
    rules: Sequence[Schema] = ()
    brief: str = ""
    unsure: Sequence[Schema] = ()

    @property
    def small(self) -> bool:
        """Models of up to about 3B parameters follow examples, but copy a solution that they are asked to review."""
        return is_small(self.model.name)

    def reason(self, schemas: Sequence[Schema] = (), sample: int = 0, disputed: Sequence[Candidate] = ()) -> Candidate:
        reply = self.ask("reason", sample, _ROOM_TO_FINISH, schemas=schemas, disputed=disputed)
        return self.read_reasoning(reply)

    def reason_freely(self, schemas: Sequence[Schema] = ()) -> Candidate:
        """With no examples to follow, so in the model's own style and at its own length."""
        return self.read_reasoning(self.ask("cot", tokens=_ROOM_TO_FINISH, schemas=schemas))

    def read_reasoning(self, reply: Reply) -> Candidate:
        if reply.cut:
            return Candidate("reasoning", error=reply.why_cut)
        text = own_part(reply.text)
        if objection := objections.in_reasoning(text, self.problem.question):
            return Candidate("reasoning", text, objection=objection)
        if readings := objections.two_readings(text):
            return Candidate("reasoning", text, readings=readings)
        answer, assumed = find_answer(text, self.problem), assumptions.in_reasoning(text, self.problem, self.told)
        return Candidate("reasoning", text, answer, "" if answer else "the reply states no answer", assumed)

    def program(
        self,
        sample: int = 0,
        disputed: Sequence[Candidate] = (),
        schemas: Sequence[Schema] = (),
        is_in_vain: Callable[[], bool] = lambda: False,
    ) -> Candidate:
        """A program that fails is sent back with its error. It never sees the reasoning, except to settle a dispute."""
        failed: Candidate | None = None
        for _ in range(1 + (0 if sample else self.settings.repairs)):
            reply = self.ask(
                "program", sample, grammar=_program_grammar(), failed=failed, disputed=disputed, schemas=schemas
            )
            candidate = self.run(reply)
            if not candidate.error or reply.cut or is_in_vain():
                break
            failed = candidate
        return candidate

    def program_freely(self) -> Candidate:
        """With no examples, and a comment before each step. Sampling the usual prompt mostly repeats its mistake."""
        return self.run(self.ask("commented", grammar=_program_grammar()))

    def ask(self, prompt: str, sample: int = 0, tokens: int = 0, grammar: str = "", **values: object) -> Reply:
        common = {"problem": self.problem, "rules": self.rules, "brief": self.brief, "paper": self.settings.paper}
        messages, fixed = _messages(prompt, small=self.small, **common, **values)
        request = Request(
            messages,
            max_tokens=max(tokens, _SMALL_TOKENS if self.small else _LARGE_TOKENS),
            temperature=_SAMPLING_TEMPERATURE if sample else 0.0,
            seed=1000 * self.settings.seed + sample if sample else 0,
            stop=("\nQuestion:",),
            grammar=grammar,
            fixed=fixed,
            probabilities=self.small,  # the hosts of large models often refuse them
        )
        return ask(self.model, request, self.budget, self.trace, prompt)[0]

    def run(self, reply: Reply) -> Candidate:
        if reply.cut:
            return Candidate("program", error=reply.why_cut)
        program = find_program(reply.text)
        ran = anchor(program, self.problem, self.told, self.budget)
        candidate = Candidate("program", program, ran.answer, ran.error, ran.assumptions, ran.objection)
        summary = ran.error or f"The program gives {candidate.said}"
        self.trace.add("anchor", summary, program=program, output=ran.output[-2000:])
        return candidate

    @property
    def told(self) -> list[Fraction]:
        """The numbers in the house rules."""
        text = " ".join(rule.description for rule in self.rules)
        return [*(numeral.value for numeral in numerals(text)), *spelled(text)]


def _program_grammar() -> str:
    return render("wordmath/prompts/program.gbnf")


def _messages(prompt: str, **values: object) -> tuple[list[Message], int]:
    """A template's turns, and how many of them stand before its line `<|varies|>`.

    Each turn starts with a line such as `<|user|>`. `plain` keeps a user's or a model's text from doing the same.
    """
    text = render(f"wordmath/prompts/{prompt}.jinja", plain=lambda text: str(text).replace("<|", "< |"), **values)
    opening, _, rest = text.rpartition("<|varies|>\n")
    parts: list[Any] = _TURN.split(opening + rest)[1:]
    messages = [Message(role, content.strip()) for role, content in zip(parts[::2], parts[1::2], strict=True)]
    return messages, len(_TURN.findall(opening))
