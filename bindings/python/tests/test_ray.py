"""Runs on a Ray instance of its own. `.ci/bindings` starts this in a network that has only loopback."""

import os
import shutil
import signal
import threading
import time

import onediff_redline as onediff
import pytest
import ray
from onediff_redline.ray import compare_pairs, compare_template
from pyarrow import fs


@pytest.fixture(scope="module", autouse=True)
def cluster():
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    ray.init(
        address="local",
        num_cpus=2,
        include_dashboard=False,
        object_store_memory=100 << 20,
        _node_ip_address="127.0.0.1",
    )
    yield
    ray.shutdown()


def column(table, name):
    return sorted(table[name].to_pylist())


def test_a_template_against_a_folder_gives_the_tables_and_each_bad_file_fails_alone(desk):
    (desk / "signed").mkdir()
    for name in ("new.docx", "new.pdf", "old.docx"):
        shutil.copy(name, desk / "signed" / f"a {name}")
    (desk / "signed/cut.docx").write_bytes(b"PK\x03\x04")
    (desk / "signed/greedy.txt").write_text("a b, " * 1_900_000)
    (desk / "signed/~$lock.docx").write_text("lock")
    tables = compare_template("old.docx", (desk / "signed").as_uri(), "out", memory_bytes=120 << 20)
    verdicts = {row["pair"]: row["verdict"] for row in tables.pairs.to_pylist()}
    failed = {"cut.docx": "failed", "greedy.txt": "failed"}
    assert verdicts == {"a new.docx": "different", "a new.pdf": "different", "a old.docx": "same", **failed}
    assert column(tables.failures, "kind") == ["crashed", "damaged"]
    assert len(tables.changes) == 2 * 53 and "USD 1520000" in tables.changes["new_value"].to_pylist()
    assert column(tables.findings, "kind") == ["stale-reference"] * 2
    with pytest.raises(onediff.UsageError, match="another template"):
        compare_template("new.docx", "signed", "out")


def test_a_run_resumes_and_refuses_other_options(desk):
    system = fs.SubTreeFileSystem(str(desk), fs.LocalFileSystem())
    pairs = [{"pair": name, "old": "old.docx", "new": name} for name in ("new.docx", "new.pdf", "missing.pdf")]
    compare_pairs(pairs[:1], "out", filesystem=system)
    (desk / "new.docx").unlink()
    # A run that was cut off left this part without its row in `pairs`.
    shutil.copy(next((desk / "out/changes").iterdir()), desk / "out/changes/part-orphan.parquet")
    tables = compare_pairs(ray.data.from_items(pairs), "out", filesystem=system)
    assert (len(tables.changes), column(tables.failures, "pair")) == (2 * 53, ["missing.pdf"])
    with pytest.raises(onediff.UsageError, match="other options"):
        compare_pairs(pairs, "out", filesystem=system, preset="strict")


def test_a_worker_that_is_killed_loses_nothing_and_repeats_nothing(desk):
    both = [ray.remote(lambda: time.sleep(1) or os.getpid()).remote() for _ in range(2)]
    workers = set(ray.get(both))

    def kill_workers():
        while not list(desk.glob("out/pairs/*.parquet")):
            time.sleep(0.01)
        for worker in workers:
            os.kill(worker, signal.SIGKILL)
        killed.append(len(list(desk.glob("out/pairs/*.parquet"))))

    killed = []
    threading.Thread(target=kill_workers, daemon=True).start()
    tables = compare_pairs([{"pair": number, "old": "old.pdf", "new": "new.pdf"} for number in range(160)], "out")
    assert killed and killed[0] < len(list(desk.glob("out/pairs/*.parquet")))
    assert column(tables.pairs, "pair") == sorted(map(str, range(160)))
    assert (len(tables.changes), len(tables.failures)) == (160 * 53, 0)
