"""Mends code that calls one of the spec's definitions, which stands below it: the code gets a copy."""

import re

from pyemot.lean.runtime.verdict import Verdict
from pyemot.lean.solve.agents import sketch
from pyemot.lean.tasks import declarations, lexer
from pyemot.lean.tasks.task import Submission, Task


def with_copies(task: Task, written: Submission, failed: Verdict) -> Submission | None:
    """The solution with a copy of each such definition, and a lemma that the two are equal. None if it needs none."""
    if failed.stage != "compile" or not task.code_holes:
        return None
    below = [
        sketch.unmarked(task.source[command.keyword_at : command.end]).strip()
        for command in lexer.commands(task.source)
        if command.keyword in ("def", "abbrev") and command.start > task.code_holes[0].start
        if not any(command.start <= gap.start < command.end for gap in task.gaps)
    ]
    unknown = [error.text.partition("\n")[0] for error in failed.errors if "unknown" in error.text.lower()]
    wanted = sketch.needed(below, [line.replace("`", " ").replace("'", " ") for line in unknown], silent=False)
    if not wanted:
        return None
    taken = lexer.words("\n".join([task.source, written.helpers, written.lemmas]))
    copies, names = declarations.reconcile(wanted, dict.fromkeys([*taken, *map(sketch.name_of, wanted)], ""))
    equal = [f"{copy}_eq" for copy in names.values()]
    bridges = [
        f"theorem {copy}_eq : @{copy} = @{name} := by\n"
        f"  first | rfl | (delta {' '.join([*reversed(names.values()), *reversed(names)])}; rfl)"
        for name, copy in names.items()
    ]
    return Submission(
        tuple(lexer.rename(text, names) for text in written.code),
        tuple(_rewriting(task, proof, equal) for proof in written.proof),
        "\n\n".join([*copies, lexer.rename(written.helpers, names)]).strip(),
        "\n\n".join([*bridges, written.lemmas]).strip(),
    )


def _rewriting(task: Task, proof: str, equal: list[str]) -> str:
    """A proof that turns the copies back into the spec's definitions wherever it unfolds the code."""
    functions = {hole.declaration for hole in task.code_holes}
    step = f"try simp only [{', '.join(equal)}]"

    def after(line: re.Match[str]) -> str:
        unfolds = functions & lexer.words(line[0])
        return f"{line[0]}\n{line[1]}{step}" if unfolds else line[0]

    proof = re.sub(r"(?m)^( *)unfold [\w.' ]+$", after, proof)
    proof = re.sub(
        r"\b(simp(?:_all)?(?: only)?|grind) \[([^\[\]\n]*)\]",
        lambda call: f"{call[1]} [{', '.join([call[2], *equal])}]" if functions & lexer.words(call[2]) else call[0],
        proof,
    )
    is_unfolded = any(functions & lexer.words(task.lead_in(hole)) for hole in task.proof_holes)
    return f"{step}\n{proof}" if is_unfolded and proof.strip() else proof
