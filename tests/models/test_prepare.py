import errno
import json
import logging
import shutil
import subprocess
import sys

import huggingface_hub
import pytest

from rowtell.errors import ModelError
from rowtell.models import prepare
from rowtell.models.base import BaseUnavailableError
from rowtell.models.engine import Search, load_engine
from rowtell.models.folder import new_folder, open_folder
from rowtell.models.prepare import prepared

# Says when it has converted the model, and waits there, with its folder still a draft, until its input ends.
PREPARE = """
import sys
from pathlib import Path
from rowtell.models import folder, prepare

convert = prepare._convert
def convert_and_wait(*arguments):
    convert(*arguments)
    print("converted", flush=True)
    sys.stdin.read()
prepare._convert = convert_and_wait
print("started", flush=True)
print(prepare.prepared(folder.open_folder(Path(sys.argv[1]))).path)
"""


def start_preparing(adapter):
    command = [sys.executable, "-c", PREPARE, str(adapter.path)]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "started\n"
    return process


def cached_folders(tmp_path):
    return [path for path in (tmp_path / "cache" / "models").iterdir() if path.is_dir()]


def test_two_processes_at_once_convert_the_model_once(adapter, tmp_path):
    first = start_preparing(adapter)
    assert first.stdout.readline() == "converted\n"
    second = start_preparing(adapter)
    outputs = [process.communicate("", timeout=60)[0] for process in (first, second)]
    assert outputs == [f"{folder}\n" for folder in cached_folders(tmp_path)] * 2


def test_a_killed_process_leaves_no_model_and_blocks_nobody(adapter, tmp_path):
    process = start_preparing(adapter)
    assert process.stdout.readline() == "converted\n"
    process.kill()
    process.communicate()
    assert [folder.suffix for folder in cached_folders(tmp_path)] == [".part"]
    ready = prepared(adapter)
    assert cached_folders(tmp_path) == [ready.path]


def test_a_prepared_folder_works_elsewhere_with_no_base(adapter, tiny_base, tmp_path):
    search = Search(beam=2, max_tokens=4)
    expected = load_engine(adapter).generate(["the fox"], search)
    shutil.copytree(prepared(adapter).path, tmp_path / "carried")
    shutil.rmtree(tiny_base)
    shutil.rmtree(tmp_path / "cache")
    assert load_engine(open_folder(tmp_path / "carried")).generate(["the fox"], search) == expected


def test_a_base_that_cannot_be_fetched_is_named(adapter, tiny_base):
    (tiny_base / "model.safetensors").unlink()
    with pytest.raises(BaseUnavailableError, match="Cannot download test/tiny"):
        prepared(adapter)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (OSError(errno.ENOSPC, "full"), "Cannot store test/tiny .* Free some space"),
        (RuntimeError("IO Error: No space left on device (os error 28)"), "Free some space"),
        (PermissionError(errno.EACCES, "denied"), "Permission denied. Set HF_HUB_CACHE"),
        (ConnectionResetError(errno.ECONNRESET, "reset"), "Connect to the network"),
    ],
)
def test_a_failed_download_names_its_own_cause(adapter, tiny_base, monkeypatch, caplog, fault, message):
    def download(*_, **__):
        raise fault

    (tiny_base / "model.safetensors").unlink()
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with caplog.at_level(logging.INFO, "huggingface_hub"):
        with pytest.raises(ModelError, match=message) as raised:
            prepared(adapter)
        assert logging.getLogger("huggingface_hub").level == logging.INFO
    assert isinstance(raised.value, BaseUnavailableError) == ("network" in message)


def test_a_damaged_base_names_the_file_behind_its_link_and_nothing_is_cached(adapter, tiny_base, tmp_path):
    blob = tmp_path / "blob"
    blob.write_bytes(b"cut short")
    (tiny_base / "model.safetensors").unlink()
    (tiny_base / "model.safetensors").symlink_to(blob)
    with pytest.raises(ModelError, match="The base model is damaged") as raised:
        prepared(adapter)
    assert str(raised.value).endswith(f"delete {blob.resolve()}")
    assert cached_folders(tmp_path) == []
    blob.unlink()
    with pytest.raises(BaseUnavailableError, match="Cannot download"):
        prepared(adapter)


def test_a_new_converter_makes_the_model_again(adapter, monkeypatch):
    old = prepared(adapter)
    monkeypatch.setattr(prepare, "CONVERTER_VERSION", prepare.CONVERTER_VERSION + 1)
    assert prepared(adapter).path != old.path


def test_a_damaged_cache_is_named(adapter):
    (prepared(adapter).path / "model.bin").write_bytes(b"cut short")
    with pytest.raises(ModelError, match=r"The cached model in .* is damaged"):
        prepared(adapter)


def test_a_cache_that_cannot_be_written_is_named(adapter, tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    with pytest.raises(ModelError, match="Set ROWTELL_CACHE"):
        prepared(adapter)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("adapter.safetensors", b"changed", "adapter.safetensors is missing or changed"),
        ("adapter.safetensors", None, "adapter.safetensors is missing or changed"),
        ("manifest.json", None, "is not a model folder"),
        ("manifest.json", b'{"version": 1, "arch', "manifest.json cannot be read"),
        ("manifest.json", b"[]", "manifest.json cannot be read"),
        ("manifest.json", b'{"version": 2}', "Upgrade Rowtell"),
    ],
)
def test_a_damaged_folder_is_named(adapter, name, content, message):
    (adapter.path / name).unlink()
    if content:
        (adapter.path / name).write_bytes(content)
    with pytest.raises(ModelError, match=message):
        prepared(open_folder(adapter.path))


def test_a_folder_that_names_no_base_is_damaged(adapter):
    manifest = adapter.path / "manifest.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "config": {}}))
    with pytest.raises(ModelError, match="it names no base"):
        prepared(open_folder(adapter.path))


def test_saving_never_replaces_other_files_or_leaves_half_a_model(adapter):
    with pytest.raises(KeyboardInterrupt), new_folder(adapter.path, "other", {}):
        raise KeyboardInterrupt
    assert open_folder(adapter.path) == adapter
    (adapter.path / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match="no part of a model"), new_folder(adapter.path, "other", {}):
        pass
