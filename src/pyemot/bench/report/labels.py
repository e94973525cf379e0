"""What a report calls things, for a reader who has not seen the code."""

METHODS = {
    "emot": ("eMoT", "pyemot's whole method. The model reasons and also writes a program, with help from the memory."),
    "direct": ("Answer only", "The model gives an answer with no working."),
    "cot": ("Step by step", "The model reasons in words, once. This is known as chain of thought."),
    "fewshot": ("With examples", "The model reasons in words after some worked examples."),
    "program": ("Program only", "The model writes one program, and its output is the answer."),
    "vote": ("Majority vote", "The model reasons several times, and the commonest answer wins."),
    "no-memory": ("No memory", "eMoT with nothing recalled or learnt."),
    "random-memory": ("Random memory", "eMoT with entries of the memory chosen at random."),
    "no-corrosion": ("No fading", "eMoT with a memory whose entries never fade."),
    "no-anchor": ("No program", "eMoT without the program that checks the reasoning."),
    "no-refinement": ("No second try", "eMoT without another attempt when the two disagree."),
    "emot-taught": ("eMoT, taught", "eMoT after it has been given a file of solved examples."),
    "emot-paper": ("As in the paper", "The method as the eMoT paper describes it."),
}
HEADINGS = {
    "eMoT wins : losses": "Only eMoT right : only this right",
    "p": "Chance of so large a gap by luck (p)",
    "Same across seeds": "Same answer on every repeat",
    "Calls": "Model calls",
}
STATUSES = {
    "verified": "Checked exactly against the puzzle's rules.",
    "agreed": "The reasoning and a program gave the same answer. That is evidence, not proof.",
    "refined": "They agreed after another attempt, or with a method from the memory.",
    "replayed": "A stored formula for this wording gave the answer.",
    "unchecked": "Nothing confirmed the answer.",
    "unchecked (procedure)": "The model chose a stored procedure and filled it in. Nothing confirmed the choice.",
    "unanswerable": "The question lacks a fact, or contradicts itself.",
    "failed": "There was no answer.",
}
LEAN_STATUSES = {
    "verified": "Proved, and checked by Lean",
    "refuted": "False, with a counterexample",
    "unproved": "Not proved",
    "timeout": "Out of time",
    "invalid": "The task itself is at fault",
    "rejected": "Refused by Lean",
}
LEAN_SOURCES = {"memory": "an earlier solution", "search": "search, with no model", "model": "the model"}
LEAN_FIELDS = {
    "hidden_tests": "The tests that it was not shown",
    "helpers": "Helper functions",
    "code": "Code",
    "lemmas": "Lemmas",
    "proof": "Proof",
    "unproved_code": "Best code, not proved",
}


def method_name(arm: str) -> str:
    return METHODS[arm][0] if arm in METHODS else arm
