"""Record files as shells and editors save them."""

import gzip
import json
import lzma

import pytest

from realfix_model.errors import RealfixError
from realfix_model.records import read_records

RECORDS = [{"id": name, "changes": [{"before": "int é;\u2028\f", "after": None}]} for name in ("a", 2)]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]
TEXT = "".join(f"{line}\n" for line in LINES)


def read(folder, name, data):
    (folder / name).write_bytes(data)
    return list(read_records(folder / name))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("crlf.jsonl", TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("blank lines.txt", f"\n{LINES[0]}  \n \n\t{LINES[1]}".encode()),
        ("joined.jsonl", b"".join(f"{line}\n".encode("utf-8-sig") for line in LINES)),
        ("JOINED.JSONL.XZ", b"".join(lzma.compress(f"{line}\n".encode()) for line in LINES)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_how_records_are_saved_changes_nothing(tmp_path, name, data):
    assert read(tmp_path, name, data) == RECORDS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (TEXT.encode("utf-16"), "UTF-16; save it as UTF-8"),
        (gzip.compress(TEXT.encode(), mtime=0), "is binary"),
        (json.dumps(RECORDS).encode(), "write one record a line"),
        (json.dumps(RECORDS[0], indent=2).encode(), "write one record a line"),
    ],
    ids=["UTF-16", "gzip", "an array", "indented"],
)
def test_another_form_is_refused_by_name(tmp_path, data, cause):
    with pytest.raises(RealfixError, match=cause):
        read(tmp_path, "records.jsonl", data)
