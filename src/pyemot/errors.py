"""The errors that a user can act on. Each carries the exit code that the command line gives for it."""


class EmotError(Exception):
    """A failure whose message names its cause."""

    exit_code = 1


class InputError(EmotError, ValueError):
    """A question, task, file or option cannot be used as given."""

    exit_code = 2


class UnavailableError(EmotError):
    """The model or the toolchain cannot be reached."""

    exit_code = 3


class PromptError(EmotError):
    """The model works, but not on this prompt. Only the task that sent it fails."""


class TooLong(PromptError, InputError):
    """The prompt does not fit the model's context."""


class Declined(PromptError, UnavailableError):
    """The server refuses the prompt, as a content filter does."""


class OutOfTime(EmotError):
    """The task's deadline has passed."""


class Cancelled(EmotError):
    """Whoever asked for the task no longer wants it."""
