"""The guard through which every file is written."""

import os
import resource
from contextlib import contextmanager

import pytest

from lsqcert import InputError, outputs


@contextmanager
def room_for(size):
    """Make writes fail beyond this size of file, as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_counts_as_its_file(tmp_path, link):
    (data := tmp_path / "data.csv").write_text("x,y")
    link(data, other := tmp_path / "other")
    with pytest.raises(InputError, match="it is an input"):
        outputs.check([other], [None, data])
    with pytest.raises(InputError, match="two outputs"):
        outputs.check([other, None, data])


def test_two_new_outputs_may_not_be_one_file_but_may_be_one_device(tmp_path):
    (tmp_path / "sub").mkdir()
    with pytest.raises(InputError, match="two outputs"):
        outputs.check([tmp_path / "a", tmp_path / "sub/../a"])
    outputs.check([os.devnull, os.devnull])


@pytest.mark.parametrize("append", [False, True])
def test_a_write_that_fails_loses_nothing(tmp_path, append):
    (path := tmp_path / "report").write_text("before")
    with pytest.raises(InputError, match="cannot write"), room_for(100):
        outputs.write(path, "x" * 1000, append=append)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("report", "before")]


def test_permissions_are_kept(tmp_path):
    outputs.write(path := tmp_path / "secret", "1", private=True)
    outputs.write(path, "2")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("2", 0o600)


def test_a_folder_replaces_its_own_files_and_no_others(tmp_path):
    out = tmp_path / "new/out"
    outputs.Folder(out).check(["a", "pages/b"])
    assert not out.parent.exists()
    for text in "12":
        outputs.Folder(out).write({"a": text, "pages/b": text})
    (out / "pages/b").write_text("edited")
    (out / "c").write_text("mine")
    with pytest.raises(InputError, match="was edited"):
        outputs.Folder(out).write({"a": "3", "pages/b": "3"})
    with pytest.raises(InputError, match="did not write it"):
        outputs.Folder(out).check(["c"])
    with pytest.raises(InputError, match="it is an input"):
        outputs.Folder(out, [out / "a"]).check(["a"])
    assert (out / "a").read_text() == "2"


def test_only_our_own_stale_files_are_removed(tmp_path):
    outputs.Folder(tmp_path).write(dict.fromkeys(["kept", "stale", "edited", "input"], "ours"))
    for name in ("edited", "mine"):
        (tmp_path / name).write_text("theirs")
    folder = outputs.Folder(tmp_path, [tmp_path / "input"])
    assert folder.remove_stale("*", keep=["kept"]) == ["edited", "input", "mine"]
    assert {p.name for p in tmp_path.glob("[!.]*")} == {"kept", "edited", "input", "mine"}


def test_a_file_from_before_checksums_is_replaced_and_a_copy_kept(tmp_path):
    (tmp_path / "page").write_text("old page")
    outputs.Folder(tmp_path, recognise=lambda _, content: b"page" in content).write({"page": "new"})
    assert (tmp_path / "page").read_text() == "new"
    assert [p.read_text() for p in (tmp_path / outputs.BACKUPS).iterdir()] == ["old page"]


def test_a_folder_stays_usable_after_a_run_that_was_cut_short(tmp_path):
    outputs.Folder(tmp_path).write({"a": "1", "b": "1"})
    with pytest.raises(InputError, match="cannot write"), room_for(1000):
        outputs.Folder(tmp_path).write({"a": "2", "b": "2" * 2000})
    assert [(tmp_path / name).read_text() for name in "ab"] == ["2", "1"]
    outputs.Folder(tmp_path).write({"a": "3", "b": "3"})
    assert [(tmp_path / name).read_text() for name in "ab"] == ["3", "3"]
