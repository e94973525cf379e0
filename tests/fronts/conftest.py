from types import SimpleNamespace

import pytest

from pyemot.__main__ import main


@pytest.fixture
def run(capsys):
    """The command line in this process, which is quicker than starting one."""

    def call(*args):
        code = main([str(arg) for arg in args])
        captured = capsys.readouterr()
        return SimpleNamespace(returncode=code, stdout=captured.out, stderr=captured.err)

    return call
