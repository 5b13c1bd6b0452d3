import datetime
import io
import multiprocessing
import pickle
import random
import signal
import subprocess
import sys
import threading
from decimal import Decimal
from pathlib import Path

import onediff_redline as onediff
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::onediff_redline.OnediffWarning")


@pytest.mark.parametrize("kind", ["docx", "pdf"])
@pytest.mark.parametrize("form", ["docx", "pdf", "html", "json", "csv", "md"])
def test_every_output_is_the_commands(written, kind, form):
    redline = onediff.compare(f"old.{kind}", Path(f"new.{kind}"), preset="strict")
    expected = written(f"compare old.{kind} new.{kind} --preset strict --date 2027-03-01 --style word", form)
    assert redline.render(form, date=datetime.date(2027, 3, 1), style="word") == expected


def test_paths_bytes_and_files_give_the_same_changes(desk):
    expected = onediff.compare("old.docx", "new.docx").changes
    content = (desk / "new.docx").read_bytes()
    with open("new.docx", "rb") as file:
        for new in (content, bytearray(content), io.BytesIO(content), file, ("draft.docx", content)):
            assert onediff.compare("old.docx", new).changes == expected
    with open("new.docx", encoding="latin-1") as text, pytest.raises(TypeError):
        onediff.compare("old.docx", text)


def test_values_are_data(desk):
    redline = onediff.compare("old.docx", "new.docx")
    values = [change.new.value for change in redline.changes if change.new]
    assert onediff.Amount("USD", Decimal(1_520_000)) in values
    assert onediff.Duration(Decimal(60), "d") in values
    assert datetime.date(2027, 4, 1) in values
    assert [finding.kind for finding in redline.findings] == ["stale-reference"]
    assert {group.kind for group in redline.groups} == {"cascade", "rename"}
    assert (redline.verdict, onediff.compare("new.docx", "new.pdf").verdict) == ("different", "same")


def test_decisions_and_the_other_calls_are_the_commands(written):
    redline = onediff.compare("old.docx", "new.docx")
    decided = redline.decide(accept=redline.changes[:2], reject="clause:9")
    assert decided.render("docx") == written("compare old.docx new.docx --accept 1,2 --reject clause:9", "docx")
    redline.save("red.docx")
    assert onediff.accept("red.docx") == written("accept red.docx", "docx")
    assert onediff.reject("red.docx", "1-2") == written("reject red.docx --only 1-2", "docx")
    assert onediff.accept("red.docx", "") == Path("red.docx").read_bytes()
    assert onediff.clean("red.docx") == written("clean red.docx", "docx")
    assert onediff.combine("old.docx", ["new.docx"]).render("docx") == written("combine old.docx new.docx", "docx")
    assert onediff.chain(["old.docx", "new.docx"]).render("json") == written("chain old.docx new.docx", "json")
    combined = onediff.combine(b"Pay in 30 days.", {"Legal": b"Pay in 60 days.", "Sales": b"Pay in 45 days."})
    assert len(combined.conflicts) == 1


@pytest.mark.parametrize(
    ("content", "options", "kind", "words"),
    [
        (b"", {}, onediff.DamagedError, "empty"),
        (b"PK\x03\x04 cut", {}, onediff.DamagedError, "new: "),
        (rb"{\rtf1 A}", {}, onediff.UnsupportedError, "convert=True"),
        (b"A long text.", {"limits": {"text_bytes": 5}}, onediff.LimitError, "limits="),
        (b"A", {"prest": "strict"}, onediff.UsageError, "preset"),
        (b"A", {"clause": 9}, onediff.UsageError, "option `clause`"),
        (b"A", {"pages": (3, 1)}, onediff.UsageError, "no pages"),
    ],
)
def test_each_kind_of_failure_has_its_exception(content, options, kind, words):
    with pytest.raises(kind, match=words) as caught:
        onediff.compare(b"A", content, **options)
    assert pickle.loads(pickle.dumps(caught.value)).kind == caught.value.kind


def test_an_input_is_never_overwritten(desk):
    before = (desk / "new.docx").read_bytes()
    with pytest.raises(onediff.UsageError):
        onediff.compare("old.docx", "new.docx").save("new.docx")
    with open("new.docx", "rb") as file, pytest.raises(onediff.UsageError):
        onediff.compare("old.docx", ("Theirs", file)).save("new.docx")
    assert (desk / "new.docx").read_bytes() == before


def test_a_change_of_another_result_never_stands_for_the_one_with_its_number():
    first = onediff.compare(b"Pay $1 in 30 days at 5%.", b"Pay $2 in 60 days at 9%.")
    with pytest.raises(onediff.UsageError):
        first.decide(accept="1").decide(reject=first.changes[0])


def test_a_result_pickles_without_its_passwords_and_a_forked_process_can_compare(desk):
    redline = onediff.compare("old.docx", "new.docx", password="Zqsecret").decide(accept="1")
    stored = pickle.dumps(redline)
    assert b"Zqsecret" not in stored
    (desk / "new.docx").unlink()
    assert pickle.loads(stored).render("docx") == redline.render("docx")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert len(pool.apply_async(onediff.compare, ("old.pdf", "new.pdf")).get(60).changes) == 53


def test_the_notebook_view_keeps_text_as_text():
    view = onediff.compare(b"A fee.", b'A "><script>x</script> fee.')._repr_html_()
    assert view.startswith("<iframe sandbox") and view.count("<") == 2


def test_other_threads_run_meanwhile_and_an_interrupt_ends_the_call():
    words = random.Random(1).choices([f"w{number}" for number in range(50)], k=600_000)
    old, new = (" ".join(own).encode() for own in (words, words[::-1]))
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can only send its signal if the call has released the interpreter's lock.
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    finished = []
    with pytest.raises(KeyboardInterrupt) as caught:
        timer.start()
        finished.append(onediff.compare(old, new))
        timer.join()
    assert not finished and caught.traceback[-1].name == "_compared"


def test_the_package_brings_the_command(desk):
    command = Path(sys.executable).with_name("onediff")
    ran = subprocess.run(
        [command, "compare", "old.docx", "new.pdf", "--exit-code"], capture_output=True, text=True, check=False
    )
    assert ran.returncode == 1 and "53 changes" in ran.stdout
