"""Answers what a model asks of Lean, and says which of the names that it used exist."""

import re
from dataclasses import replace

from pyemot.lean.solve.agents import replies, sketch
from pyemot.lean.solve.agents.briefing import Briefing
from pyemot.lean.solve.agents.findings import Report, explained
from pyemot.lean.solve.agents.review import Review
from pyemot.lean.solve.steps.edits import UNKNOWN, brief
from pyemot.lean.solve.symbolic import Symbolic

_SECONDS = 10.0
_MOST_ASKED = 16
_MOST_KEPT = 32
_NEAR = 4
_FOUND = 8
_NAME = re.compile(r"@?[^\W\d][\w'!?]*(?:\.[^\W\d][\w'!?]*)*")
_LEMMA = re.compile(r"(?<![\w.])(?:[A-Z]\w*\.)+[a-z][\w'!?]*_[\w'!?]+")


class Lookups:
    """A question may speak of the task, and of the code and lemmas that passed last."""

    def __init__(self, briefing: Briefing, symbolic: Symbolic, review: Review) -> None:
        self.briefing, self.checker, self.host, self.review = briefing, briefing.checker, symbolic.host, review
        self._answers: dict[str, str] = {}

    @property
    def answers(self) -> list[str]:
        """The latest, each under its question."""
        return [f"{question}\n{answer}" for question, answer in self._answers.items()][-_MOST_KEPT:]

    def answer(self, reply: str) -> bool:
        """Whether a reply asked anything new."""
        before = dict(self._answers)
        questions = replies.questions(self.briefing.task, reply)
        for question in questions[:_MOST_ASKED]:
            self._note(question, self._answer(question))
        if left := [question.partition("\n")[0] for question in questions[_MOST_ASKED:]]:
            self._note(
                "\n".join(left), f"Not looked up: a reply gets {_MOST_ASKED} answers. Ask again if you need these."
            )
        return self._answers != before

    def resolve(self, plan: str) -> None:
        """Look up the library's lemmas that a plan names."""
        for name in list(dict.fromkeys(_LEMMA.findall(plan)))[:_MOST_ASKED]:
            self._note(f"#check {name}", self._answer(f"#check {name}"))

    def suggest(self, report: Report) -> None:
        """Find names near those that Lean did not know."""
        errors = [text for each in report.findings for text in (each.problem, *(cut.error for cut in each.cuts))]
        names = dict.fromkeys(UNKNOWN.findall("\n".join([report.problem, *errors])))
        for name in [name for name in names if {".", "_"} & set(name)][:_MOST_ASKED]:
            if f"#check {name}" not in self._answers:
                self._note(f"#check {name}", self._unknown(name))

    def _note(self, question: str, answer: str) -> None:
        self._answers.pop(question, None)
        self._answers[question] = answer
        self.briefing.trace.add("lookup", question.partition("\n")[0], answer=answer)

    def _answer(self, question: str) -> str:
        keyword, _, rest = question.partition(" ")
        rest = rest.strip()
        if keyword == "#search":
            return self._listed(rest, _FOUND) or "Nothing matches."
        if keyword in ("#check", "#print") and _NAME.fullmatch(rest):
            return self._run(f"{keyword} {rest}") or self._unknown(rest.lstrip("@"))
        if keyword == "#print":
            return "`#print` takes one name."
        if keyword not in ("#check", "#eval"):
            gap = "It passes, but holds `sorry`." if sketch.has_gap(question) else "Lean accepts it."
            return self._refusal(question) or gap
        term = f"({rest}\n  )"
        return self._refusal(f"def asked_for :=\n  {term}") or self._run(f"{keyword} {term}") or "Lean gave no answer."

    def _refusal(self, declaration: str) -> str:
        """Why a declaration does not pass the guard or does not compile."""
        context = self.review.context
        draft = self.checker.draft(replace(context, lemmas=f"{context.lemmas}\n\n{declaration}"), seconds=_SECONDS)
        return "" if draft.passed else explained(draft)

    def _run(self, command: str) -> str:
        """What Lean says to a command that holds one name, or a term that has passed the guard."""
        above = sketch.through_lemmas(self.briefing.task, self.review.context) + "\n"
        messages = self.host.messages(f"{above}{command}\n", self.briefing.budget, _SECONDS)
        own = (each for each in messages if each["line"] > above.count("\n") and not UNKNOWN.search(each["text"]))
        return brief("\n".join(message["text"] for message in own))

    def _unknown(self, name: str) -> str:
        near = self._listed(name, _NEAR)
        return "There is no such name." + (f" These are near it:\n{near}" if near else "")

    def _listed(self, query: str, limit: int) -> str:
        return "\n".join(f"- {lemma.name} {lemma.statement}" for lemma in self.briefing.lemmas(query, limit))
