"""What an agent is told: once as the server's instructions, and as a skill file for clients that read those."""

from importlib import resources


def skill() -> str:
    return resources.files(__package__).joinpath("SKILL.md").read_text(encoding="utf-8")


def instructions() -> str:
    return skill().split("---\n", 2)[2].strip()
