"""Scripts for word problems: one list of replies for reasoning and one for programs."""

import math
import re
import threading

from scripted import completion

CRATES = "A crate holds 1,250 bolts. How many are in 48 crates?"


def wants_program(body):
    return "Write a short Python program" in body["messages"][0]["content"]


def wants_choice(body):
    return body["messages"][0]["content"].startswith("If a function works out")


def wants_applicability(body):
    return body["messages"][0]["content"].startswith("A business has a house rule")


def wants_function(body):
    return body["messages"][0]["content"].startswith("Write one general Python function")


def question_of(body):
    asked = [message["content"] for message in body["messages"] if "Question: " in message["content"]]
    return "".join(asked[-1:]).rpartition("Question: ")[2].partition("\n")[0]


def fenced(code):
    return f"```python\n{code}\n```"


def saying(text, probability):
    """A reply of one token."""
    reply = completion(text)
    reply.body["choices"][0]["logprobs"] = {"content": [{"token": text, "logprob": math.log(probability)}]}
    return reply


def in_turn(reasonings, programs):
    """Each list is used up in order, and repeats its last item. A program given as text is fenced."""
    queues = {False: list(reasonings), True: [fenced(p) if isinstance(p, str) else p for p in programs]}
    lock = threading.Lock()

    def script(body):
        if wants_choice(body):
            return "none"
        if wants_applicability(body):
            return "yes"
        with lock:
            queue = queues[wants_program(body) or wants_function(body)]
            return queue.pop(0) if len(queue) > 1 else queue[0]

    return script


def multiplier(body):
    """Takes every question for the product of its first two numbers."""
    if wants_applicability(body):
        return "yes"
    a, b, *_ = [int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*", question_of(body))] + [1, 1]
    if wants_program(body):
        return fenced(f"each = {a}\ncount = {b}\nprint(each * count)")
    return f"That is {a} * {b} = {a * b}.\nThe answer is {a * b}."
