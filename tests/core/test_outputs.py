"""Output replaces only what pyemot wrote."""

import pytest

from pyemot import InputError, outputs


def test_our_own_file_is_replaced_until_it_is_edited(tmp_path):
    path = tmp_path / "out/a.lean"
    outputs.write(path, "first")
    outputs.write(path, "second")
    path.write_text("second, and mine")
    with pytest.raises(InputError, match="left as it is"):
        outputs.write(path, "third")
    assert path.read_text() == "second, and mine"


def test_a_file_of_the_users_does_not_become_ours_by_holding_the_same_text(tmp_path):
    outputs.write(tmp_path / "ours.lean", "same")
    (tmp_path / "theirs.lean").write_text("same")
    outputs.write(tmp_path / "theirs.lean", "same")
    with pytest.raises(InputError):
        outputs.write(tmp_path / "theirs.lean", "other")
