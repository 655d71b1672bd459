"""Long runs: workers, a cluster, interruption and a full disk."""

import errno
import gzip
import json
import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from polyco.corpus import executors, runner
from polyco.corpus.executors import Executor, executor
from polyco.corpus.output import RunState
from polyco.corpus.shards import Item, Job, Outcome
from polyco.document import Document
from polyco.errors import PolycoError
from polyco.limits import BATCH_CHARACTERS
from polyco.papers.pipeline import Pipeline
from polyco.settings import Settings


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, samples):
    story = (samples / "story.txt").read_text(encoding="utf-8")
    path = tmp_path_factory.mktemp("corpus") / "in.jsonl"
    path.write_text("".join(json.dumps({"id": n, "text": story * (1 + n % 5)}) + "\n" for n in range(800)))
    return path


@pytest.fixture(scope="module", params=["fast", "accurate"])
def run(request, corpus):
    """The arguments for tagging the corpus with each learned system."""
    if request.param == "fast":
        return "tag", corpus
    # Enough for four shards.
    shorter = corpus.with_name("shorter.jsonl")
    shorter.write_text("".join(corpus.read_text().splitlines(keepends=True)[:90]))
    return "tag", shorter, "--system", "accurate", *request.getfixturevalue("tiny_accurate")


@pytest.fixture(scope="module")
def expected(cli, run):
    return cli(*run).stdout_bytes


def wait_for_shards(out, count):
    deadline = time.monotonic() + 120
    while len(list(RunState(out).folder.glob("[!.]*"))) < count:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def interrupt(run, out):
    process = subprocess.Popen([sys.executable, "-m", "polyco", *run, "-o", out])
    wait_for_shards(out, 3)
    process.kill()
    process.wait()
    assert not out.exists()


def test_jobs_give_the_same_bytes(cli, run, expected):
    assert cli(*run, "--jobs", 2).stdout_bytes == expected


def test_the_next_window_is_read_while_the_workers_are_busy(tmp_path):
    read, read_by_each_result = [], []

    def items():
        for number in range(12):
            read.append(number)
            yield Item("in", str(tmp_path / "out"), "json", Document(number, " " * BATCH_CHARACTERS))

    def work(job, shards):
        for (item,) in shards:
            read_by_each_result.append(len(read))
            yield [Outcome(f"{item.document.id} ")]

    runner.run(Job(Settings(), ""), items(), Executor(work, lambda: 4), None, lambda totals: None, pytest.fail)
    assert read_by_each_result == [4, 5, 6, 7, 8, 9, 10, 11, 12, 12, 12, 12]
    assert (tmp_path / "out").read_text().split() == list(map(str, range(12)))


def test_a_killed_worker_is_reported():
    class Fatal:
        def __reduce__(self):
            return os._exit, (1,)

    with pytest.raises(PolycoError, match="a worker was killed"), executor(2, None) as pool:
        list(pool.map(Fatal(), [[]]))


def test_a_killed_run_resumes_to_the_same_bytes(cli, run, expected, tmp_path):
    out = tmp_path / "out.jsonl"
    interrupt(run, out)
    min(RunState(out).folder.glob("[!.]*")).write_bytes(b"damaged")
    assert "reused from an interrupted run" in cli(*run, "-o", out).stderr
    assert out.read_bytes() == expected
    assert list(tmp_path.iterdir()) == [out]


def test_a_saved_shard_of_format_one_still_opens(tmp_path):
    state = RunState(tmp_path / "out.jsonl")
    state.folder.mkdir()
    (state.folder / "a").write_bytes(gzip.compress(b'{"format_version": 1, "outcomes": [["text", "", 1, 0]]}'))
    assert state.load("a") == [Outcome("text", "", 1, 0)]


@pytest.mark.parametrize("change", ["settings", "input"])
def test_work_is_not_reused_after_a_change(cli, corpus, tmp_path, change):
    interrupt(("tag", corpus), tmp_path / "out.jsonl")
    if change == "input":
        corpus = corpus.with_name("edited.jsonl")
        corpus.write_text(json.dumps({"id": 0, "text": "Ann Lee sang."}))
    options = ["--empty-subjects"] if change == "settings" else []
    assert "reused" not in cli("tag", corpus, "-o", tmp_path / "out.jsonl", *options).stderr


def test_a_full_disk_keeps_the_old_output(cli, samples, tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "out.jsonl").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    assert "free some space" in cli("tag", samples / "story.txt", "-o", tmp_path / "out.jsonl", status=1).stderr
    assert (tmp_path / "out.jsonl").read_text() == "old"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_run_that_fails_with_work_in_hand_prints_only_the_cause(corpus):
    command = [sys.executable, "-m", "polyco", "tag", corpus, "-o", "/dev/full", "--jobs", "2"]
    (message,) = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert "No space left" in message


def test_one_failing_document_does_not_stop_its_shard(samples, monkeypatch):
    from click.testing import CliRunner

    from polyco.cli.main import main

    finish = Pipeline.finish
    monkeypatch.setattr(Pipeline, "finish", lambda self, x, *rest: 1 / 0 if x.id == "van" else finish(self, x, *rest))
    result = CliRunner().invoke(main, ["tag", str(samples / "texts.jsonl"), "--system", "tuned"])
    assert (result.exit_code, json.loads(result.stdout)["id"]) == (1, "mill")
    assert "document van: internal error: ZeroDivisionError" in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_workers_end_with_their_run(corpus, tmp_path, name):
    out = tmp_path / "out.jsonl"
    command = [sys.executable, "-m", "polyco", "tag", "-", "--input-format", "json", "-o", out, "--jobs", "2", "-q"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        # More than one window of shards, and then no end, so the run is sure to be under way.
        process.stdin.write(f'{{"text": "{" " * BATCH_CHARACTERS}"}}\n'.encode() * 70)
        wait_for_shards(out, 1)
        process.send_signal(getattr(signal, name))
        # The workers share this pipe, so it only closes once they have all ended.
        errors = process.communicate(timeout=60)[1]
    assert process.returncode != 0 and not out.exists()
    assert name == "SIGKILL" or errors == b""


@pytest.fixture
def cluster(tmp_path):
    """The address of a scheduler, its process, and those of its two workers."""
    from distributed import Client

    dask, address_file = [sys.executable, "-m", "dask"], str(tmp_path / "scheduler.json")
    local = [*"--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0 --scheduler-file".split(), address_file]
    processes = [subprocess.Popen([*dask, "scheduler", "--port", "0", *local])]
    processes += [subprocess.Popen([*dask, "worker", "--no-nanny", "--nthreads", "1", *local]) for _ in range(2)]
    try:
        with Client(scheduler_file=address_file, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, *processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def kill_under_way(out, *processes):
    def kill():
        wait_for_shards(out, 2)
        for process in processes:
            process.kill()

    threading.Thread(target=kill, daemon=True).start()


def test_dask_survives_the_loss_of_a_worker(cli, run, expected, cluster, tmp_path):
    (address, _, worker, _), out = cluster, tmp_path / "out.jsonl"
    kill_under_way(out, worker)
    cli(*run, "-o", out, "--scheduler", address)
    assert worker.poll() == -signal.SIGKILL
    assert out.read_bytes() == expected


def test_the_loss_of_every_worker_is_reported(cli, corpus, cluster, tmp_path, monkeypatch):
    (address, _, *workers), out = cluster, tmp_path / "out.jsonl"
    monkeypatch.setattr(executors, "_NO_WORKER_SECONDS", 0)
    kill_under_way(out, *workers)
    assert "has had no worker" in cli("tag", corpus, "-o", out, "--scheduler", address, status=1).stderr
    assert "reused from an interrupted run" in cli("tag", corpus, "-o", out).stderr


def test_the_loss_of_the_scheduler_gives_one_line(corpus, cluster, tmp_path):
    (address, scheduler, *_), out = cluster, tmp_path / "out.jsonl"
    kill_under_way(out, scheduler)
    command = [sys.executable, "-m", "polyco", "tag", corpus, "-o", out, "--scheduler", address, "-q"]
    errors = subprocess.run(command, capture_output=True, text=True, timeout=120).stderr
    assert f"the scheduler at {address} is gone" in errors and errors.count("\n") == 1, errors
