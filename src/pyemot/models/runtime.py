"""The process that serves a GGUF file with llama.cpp: `python -m pyemot.models.runtime FILE FOLDER`.

It reads its key from standard input, prints its address, and ends when standard input closes. So it cannot outlive
the process that started it, however that one ends.
"""

import os
import sys

import psutil

SLOTS = 8
CONTEXT_TOKENS = 10_240  # shared by the slots, with room for a long piece of reasoning in each


def threads() -> int:
    """One for each physical core that this process may use, unless EMOT_THREADS says otherwise."""
    if (wanted := os.environ.get("EMOT_THREADS", "")).isdecimal():
        return max(1, int(wanted))
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(allowed, psutil.cpu_count(logical=False) or allowed)


def serve(path: str, states: str) -> None:
    # A thread that spins long for its partner wastes the core that the partner needs when the computer is busy.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = path
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [sys.stdin.readline().strip()]
    params.ui = False
    params.n_ctx = CONTEXT_TOKENS
    params.n_parallel = SLOTS
    params.kv_unified = True
    params.cache_ram_mib = 0  # slots.py decides what each slot holds
    params.cache_idle_slots = False
    params.slot_save_path = states + os.sep
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads()
    params.warmup = False
    params.verbosity = 1
    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    sys.stdin.read()
    os._exit(0)  # a clean shutdown would wait for replies that nobody reads


if __name__ == "__main__":
    serve(*sys.argv[1:])
