"""How much longer ten times the input takes, for each of many shapes of change.

python bench/growth.py [WORD ...]    only the shapes with one of these words in their name
"""

import cProfile
import gc
import multiprocessing
import pstats
import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial

from lsprotocol import types

from realfix.assess import assess
from realfix.changes.change import Change, FileChange
from realfix.changes.patch_hunks import Patched, apply_hunks
from realfix.changes.patch_text import parse_patch
from realfix.formats.text import TextFormat
from realfix.lsp.documents import Document
from realfix.scoring import Scorer
from realfix.settings import ModelSettings
from shapes import SHAPES, Shape, rows

PATIENCE_SECONDS = 20


Work = Callable[[], object]
SCORER = Scorer(ModelSettings("cpu"))


def check(shape: Shape, size: int) -> Work:
    file = FileChange(shape.path, shape.path, shape.text(size, "+"), shape.text(size, "-"))
    return lambda: list(TextFormat(colour=False).lines(assess(Change([file]), SCORER)))


def patch(header: str, indentation: str, size: int) -> Work:
    """A hunk for every other line. In `header`, `#` is the right line number."""
    old = Patched.of(rows(size, "  f(#);\n  g(#);"))
    hunks = (
        f"{header.replace('#', str(2 * at + 1))}\n-{indentation}f({at});\n+h();\n+i();" for at in range(size)
    )
    text = "\n".join(["--- A.java", "+++ A.java", *hunks])
    return lambda: apply_hunks(old, parse_patch(text)[0].hunks, "A.java")


def reformatting(size: int) -> Work:
    """An edit of each line, all in one message from an editor."""
    document = Document("file:///A.java", rows(size, "f(#);"), "utf-16")
    starts = (types.Position(line, 0) for line in range(size))
    edits = [types.TextDocumentContentChangePartial(types.Range(start, start), "  ") for start in starts]
    return lambda: document.with_changes(edits, 2)


WORK: dict[str, tuple[int, Callable[[int], Work]]] = {
    name: (shape.size, partial(check, shape)) for name, shape in SHAPES.items()
} | {
    "hunks": (2000, partial(patch, "@@ -# +# @@", "  ")),
    "hunks, shifted": (2000, partial(patch, "@@ -1# +1# @@", "  ")),
    "hunks, with tabs": (2000, partial(patch, "@@ -# +# @@", "\t")),
    "hunks, with no numbers": (2000, partial(patch, "@@", "  ")),
    "edits in one message": (5000, reformatting),
}


def seconds(work: Work) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(name: str, profile: bool) -> None:
    gc.set_threshold(200_000)  # as the command has it
    size, sized = WORK[name]
    sized(2)()
    small = seconds(sized(size))
    print(f"{name:<34}{size:>8,}{small:>8.3f} s", end="", flush=True)
    if profile:
        with cProfile.Profile() as profiler:
            sized(5 * size)()
        pstats.Stats(profiler).strip_dirs().sort_stats("cumulative").print_stats(30)
    else:
        large = seconds(sized(10 * size))
        print(f"{large:>8.2f} s{large / small:>6.0f} times", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--profile", action="store_true", help="show where five times the input takes long")
    options = parser.parse_args()
    for name in (name for name in WORK if any(word in name for word in options.words)):
        process = multiprocessing.Process(target=measure, args=(name, options.profile))
        process.start()
        process.join(PATIENCE_SECONDS)
        if process.is_alive():
            process.kill()
            print(f"  over {PATIENCE_SECONDS} s", flush=True)


if __name__ == "__main__":
    main()
