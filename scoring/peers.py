#!/usr/bin/env python3
"""Runs another tool, as released, over a Word rendering of a gold set.

Each pair gives OUT/<id>.docx and a line of OUT/runs.jsonl. A rerun skips the pairs that have a line.
The Python tools are in requirements.txt. LibreOffice needs `soffice`, and a Python that has `uno`.
"""

import argparse
import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Compare = Callable[[Path, Path], bytes]
TOOLS = ["jubarte", "docxodus", "wmlcomparer", "libreoffice"]


@contextlib.contextmanager
def office() -> Iterator[Compare]:
    """One headless LibreOffice for the whole run, reached through a pipe of its own."""
    import uno
    from com.sun.star.beans import PropertyValue

    def create(context: Any, service: str) -> Any:
        return context.ServiceManager.createInstanceWithContext(service, context)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        address = f"pipe,name={folder.name};urp;"
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        process = subprocess.Popen(["soffice", profile, "--headless", "--norestore", f"--accept={address}"])
        resolver, remote = create(uno.getComponentContext(), "com.sun.star.bridge.UnoUrlResolver"), None
        for _ in range(240):
            with contextlib.suppress(Exception):
                remote = resolver.resolve(f"uno:{address}StarOffice.ComponentContext")
                break
            time.sleep(0.25)
        desktop = create(remote, "com.sun.star.frame.Desktop")

        def compare(old: Path, new: Path) -> bytes:
            # It leaves lock files beside what it opens, and a rendering must stay as its manifest says.
            old_url, new_url = (Path(shutil.copy(path, folder)).as_uri() for path in (old, new))
            text = desktop.loadComponentFromURL(new_url, "_blank", 0, ())
            other = [PropertyValue(Name="URL", Value=old_url)]
            dispatcher = create(remote, "com.sun.star.frame.DispatchHelper")
            dispatcher.executeDispatch(text.CurrentController.Frame, ".uno:CompareDocuments", "", 0, other)
            out = folder / "redline.docx"
            text.storeToURL(out.as_uri(), [PropertyValue(Name="FilterName", Value="MS Word 2007 XML")])
            text.close(True)
            return out.read_bytes()

        try:
            yield compare
        finally:
            with contextlib.suppress(Exception):
                desktop.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.terminate()


@contextlib.contextmanager
def start(tool: str) -> Iterator[Compare]:
    """A tool with its default settings."""
    if tool == "libreoffice":
        with office() as compare:
            yield compare
    elif tool == "jubarte":
        import jubarte_redlines

        yield lambda old, new: jubarte_redlines.compare_documents(old.read_bytes(), new.read_bytes(), author=tool)
    else:
        from python_redlines import engines

        engine = engines.DocxodusEngine() if tool == "docxodus" else engines.XmlPowerToolsEngine()
        yield lambda old, new: engine.run_redline(tool, old.read_bytes(), new.read_bytes())[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tool", choices=TOOLS)
    parser.add_argument("rendered", type=Path, help="a folder made by `onediff-goldsets render`")
    parser.add_argument("out", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth pair")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    log = arguments.out / "runs.jsonl"
    done = {json.loads(line)["id"] for line in log.read_text().splitlines()} if log.exists() else set()
    pairs = json.loads((arguments.rendered / "manifest.json").read_text())["pairs"][:: arguments.every]
    with start(arguments.tool) as compare, log.open("a", buffering=1) as lines:
        for number, pair in enumerate(pairs, 1):
            if pair in done:
                continue
            record: dict[str, object] = {"id": pair, "ok": False}
            began = time.perf_counter()
            try:
                redline = compare(*(arguments.rendered / f"{pair}.{side}.docx" for side in ("old", "new")))
                record |= {"ok": True, "bytes": (arguments.out / f"{pair}.docx").write_bytes(redline)}
            except Exception as error:  # noqa: BLE001 (whatever a tool raises is its result for that pair)
                record["error"] = str(error)[:300]
            print(json.dumps(record | {"milliseconds": round(1000 * (time.perf_counter() - began))}), file=lines)
            if sys.stderr.isatty():
                print(f"\r{arguments.tool} {number}/{len(pairs)}", end="", file=sys.stderr)


if __name__ == "__main__":
    main()
