"""A process that answers requests, a line of JSON each, in a fresh copy of the sandbox's image.

It is a process of its own since a running program can be stopped in no other way, and a deep recursion can abort it.
"""

import json
import os
import sys
from pathlib import Path

import eryx

MEMORY_BYTES = 256 * 2**20
_IMAGE_BYTES = 96 * 2**20  # what the interpreter and its libraries hold before a program starts
_CALL = """
import json
from pyemot.wordmath.sandbox.inside import algebra, programs
result = json.dumps({function}(*json.loads({arguments!r})))
"""


def main(folder: Path) -> None:
    # A program's own streams are this process's, so the requests and replies move out of its reach.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    try:
        if not (folder / "image").exists():
            from pyemot.wordmath.sandbox import image

            image.build(folder)
        factory = eryx.SandboxFactory.load(folder / "image", site_packages=folder / "packages")
    except (eryx.EryxError, OSError) as error:
        print(json.dumps({"error": str(error)[-500:]}), file=replies, flush=True)
        return
    print("{}", file=replies, flush=True)
    for line in requests:
        print(json.dumps(_answer(factory, *json.loads(line))), file=replies, flush=True)


def _answer(factory: eryx.SandboxFactory, function: str, arguments: object, seconds: float) -> dict[str, object]:
    limits = eryx.ResourceLimits(
        execution_timeout_ms=max(50, int(1000 * seconds)), max_memory_bytes=MEMORY_BYTES + _IMAGE_BYTES
    )
    try:
        code = _CALL.format(function=function, arguments=json.dumps(arguments))
        return {"result": json.loads(factory.create_sandbox(resource_limits=limits).execute(code).result)}
    except TimeoutError:
        return {"error": f"TimeoutError: the program took more than {seconds:.2g} s"}
    except (eryx.EryxError, TypeError, ValueError, RecursionError) as error:
        deep = "stack exhausted" in str(error)
        return {"error": "RecursionError: it nests too deeply" if deep else f"The program broke off: {error}"[:300]}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
