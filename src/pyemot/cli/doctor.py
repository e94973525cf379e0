"""`emot doctor`: says what is in place, and what to do about what is not. It downloads nothing."""

import argparse

from pyemot import options


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("doctor", help="check the model, the memory, the sandbox and Lean")
    options.add_model_options(parser)
    options.add_memory_option(parser)
    options.add_json_option(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from pyemot.health import examine

    findings = list(examine(options.config_of(args)))
    for finding in findings:
        if args.json:
            options.print_json({"check": finding.check, "ok": not finding.exit_code, "detail": finding.detail})
        else:
            options.print_text(f"{'FAIL' if finding.exit_code else 'ok':<5}{finding.check:<11}{finding.detail}")
    return max(finding.exit_code for finding in findings)
