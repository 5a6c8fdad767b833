"""Run the `rowtell` command as a user would: in a process of its own."""

import os
import subprocess
import sys

COMMAND = [sys.executable, "-m", "rowtell"]


def run(*arguments, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", "timeout": 300} | options
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    return subprocess.run([*COMMAND, *map(str, arguments)], env=environment, check=False, **options)


def output_of(*arguments, **options):
    result = run(*arguments, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def error_of(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode > 0 and not result.stdout
    assert result.stderr.startswith("Error: ") and result.stderr.count("\n") == 1, result.stderr
    return result.stderr
