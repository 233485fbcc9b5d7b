"""What only a real process shows: signals, pipes and standard input."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.benchmarks.workloads import uniform, write_csv

RSLOGIC = [sys.executable, "-u", "-m", "rslogic"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


@pytest.fixture
def endless(tmp_path):
    """A table with far more reducts than can be listed."""
    return write_csv(uniform(60, 150, 3), tmp_path / "endless.csv")


def start(*arguments):
    return subprocess.Popen([*RSLOGIC, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_standard_input(flu):
    done = subprocess.run(
        [*RSLOGIC, "reducts", "-", "--count"], input=flu.read_bytes(), capture_output=True
    )
    assert done.returncode == 0 and done.stdout.startswith(b"4 generalized reducts")


@posix
def test_a_closed_pipe_ends_quietly(endless):
    with start("reducts", endless) as process:
        assert process.stdout.readline().startswith(b"a")
        process.stdout.close()
        assert process.wait(60) == 0
        assert b"Error" not in process.stderr.read()


@posix
def test_ctrl_c_leaves_a_whole_document_marked_partial(endless):
    with start("reducts", endless, "--format", "json") as process:
        opening = process.stdout.read(1 << 16)  # past the first write, so nothing is compiling
        process.send_signal(signal.SIGINT)
        found = json.loads(opening + process.stdout.read())
        assert process.wait(60) == 130
    assert found["status"] == "interrupted" and found["count"] == len(found["reducts"]) > 0


def test_a_timeout_exits_with_3(endless):
    done = subprocess.run(
        [*RSLOGIC, "reducts", endless, "--count", "--timeout", "1"], capture_output=True
    )
    assert done.returncode == 3 and b"partial (timeout)" in done.stdout


@posix
@pytest.mark.parametrize("stderr", ["left", "closed", "full"])
def test_the_result_and_its_code_outlive_standard_error(flu, tmp_path, stderr):
    if stderr == "full" and not os.path.exists("/dev/full"):  # noqa: PTH110
        pytest.skip("needs /dev/full")
    reader, writer = os.pipe()
    os.close(reader)
    shell = ["sh", "-c", '"$@" ' + {"left": "", "closed": "2>&-", "full": "2>/dev/full"}[stderr]]
    line = [sys.executable, "-m", "rslogic", "verify", flu, "--attributes", "cough", "-o", "out"]
    done = subprocess.run([*shell, "sh", *line], stderr=writer, cwd=tmp_path)
    os.close(writer)
    assert done.returncode == 1 and (tmp_path / "out").read_text().startswith("{cough}: not a")


@posix
def test_a_verdict_keeps_its_code_when_the_reader_has_left(flu):
    with start("verify", flu, "--attributes", "cough") as process:
        process.stdout.close()
        assert process.wait(60) == 1


def test_standard_input_is_not_replaced(flu, tmp_path):
    (copy := tmp_path / "in.csv").write_bytes(flu.read_bytes())
    with copy.open() as opened:
        done = subprocess.run([*RSLOGIC, "reducts", "-", "-o", copy], stdin=opened)
    assert done.returncode == 2 and copy.read_bytes() == flu.read_bytes()
