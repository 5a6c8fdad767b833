"""However a long run ends, it leaves no partial file."""

import os
import resource
import signal
import subprocess
import time

import pytest

from tests.command import COMMAND, error_of
from tests.tables import LONG_PLAN, long_csv


@pytest.fixture(scope="module")
def arguments(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    head, _, body = long_csv(60_000).partition("\n")
    (folder / "orders.csv").write_text(f"{head}\n{body * 10}", encoding="utf-8")
    (folder / "plan.toml").write_text(LONG_PLAN)
    return ["describe", str(folder / "orders.csv"), "--plan", str(folder / "plan.toml")]


def started(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], start_new_session=True, **pipes, **options)


def wait_until(is_met):
    deadline = time.monotonic() + 60
    while not is_met():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.killpg, signal.SIGHUP)]
)
def test_a_signal_keeps_the_old_file(arguments, tmp_path, send, number):
    if signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip("this signal is ignored here, as under nohup, and the command would inherit that")
    output = tmp_path / "out.jsonl"
    output.write_text("old")
    with started(*arguments, "-o", output) as process:
        wait_until(lambda: any(draft.stat().st_size for draft in tmp_path.glob(".*.part")))
        send(process.pid, number)
        assert process.communicate() == (b"", b"")
    assert process.returncode == 128 + number
    assert list(tmp_path.iterdir()) == [output] and output.read_text() == "old"


def test_a_closed_pipe_is_quiet(arguments):
    with started(*arguments) as process:
        assert process.stdout.readline().startswith(b"Order 1 ")
        process.stdout.close()
        assert process.stderr.read() == b""


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (2 << 20, 2 << 20))


def test_a_full_disk_leaves_no_file(arguments, tmp_path):
    with started(*arguments, "-o", tmp_path / "out.txt", preexec_fn=small_disk) as process:
        message = process.stderr.read()
    assert process.returncode == 1 and message.startswith(b"Error: Cannot write") and message.count(b"\n") == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk_behind_standard_output_is_one_line(arguments, tmp_path, unbuffered):
    with (tmp_path / "out.txt").open("w") as file:
        message = error_of(*arguments, stdout=file, preexec_fn=small_disk, env={"PYTHONUNBUFFERED": unbuffered})
    assert "Cannot write" in message
