from stat import S_IMODE

import pytest

from rowtell.files import cache_folder, whole_file, whole_folder


@pytest.mark.parametrize(("whole", "make", "mode"), [(whole_file, "touch", 0o640), (whole_folder, "mkdir", 0o750)])
def test_a_draft_is_never_more_readable_than_what_it_replaces(tmp_path, whole, make, mode):
    getattr(path := tmp_path / "private", make)()
    path.chmod(mode)
    with whole(path) as draft:
        assert S_IMODE(draft.stat().st_mode) & ~mode == 0
    assert S_IMODE(path.stat().st_mode) == mode


def test_a_new_file_is_as_readable_as_any_other(tmp_path):
    (tmp_path / "other").touch()
    with whole_file(tmp_path / "new") as draft:
        draft.write_text("x")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "other").stat().st_mode


def test_an_interrupt_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), whole_file(tmp_path / "new") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_the_cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("ROWTELL_CACHE", raising=False)
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    assert cache_folder() == tmp_path / ".cache" / "rowtell"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "xdg"))
    assert cache_folder() == tmp_path / "xdg" / "rowtell"
    monkeypatch.setenv("ROWTELL_CACHE", str(tmp_path / "own"))
    assert cache_folder() == tmp_path / "own"
