"""Input past a limit is refused, by a process that has too little memory to load it."""

import json
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

READ_UNDER_A_CAP = """
import json, resource, sys
from treeschool.data.read import read_table
from treeschool.errors import TreeschoolError

resource.setrlimit(resource.RLIMIT_DATA, (1500 * 2**20,) * 2)
for path in sys.argv[1:]:
    try:
        print(json.dumps(f"read {read_table(path).frame.shape}"))
    except TreeschoolError as error:
        print(json.dumps(str(error)))
"""
EXPECTED = {
    "large.csv": "limit of 200 MB",
    "long.csv": "limit of 5,000,000",
    "wide.csv": "limit of 2,000",
    "one-line.csv": "limit of 2,000",
    "hollow.csv": "limit of 100,000,000",
    "widest-allowed.csv": "read (2, 2000)",
    "packed.xlsx": "limit of 200 MB",
    "far-cell.xlsx": "limit of 30,000,000",
    "wide.xlsx": "limit of 2,000",
    "long.parquet": "limit of 5,000,000",
    "repeated-text.parquet": "limit of 200 MB",
}


def write_files(folder):
    with (folder / "large.csv").open("wb") as file:
        file.truncate(3 * 2**30)  # sparse: it takes no room on the disk
    (folder / "long.csv").write_text("a,b\n" + "1,2\n" * 5_001_000)
    names = [f"c{place}" for place in range(2001)]
    (folder / "wide.csv").write_text(",".join(names) + "\n" + ",".join("1" * 2001))
    (folder / "one-line.csv").write_text("ab," * 10_000_000)
    (folder / "hollow.csv").write_text(",".join(names[1:]) + "\n" + "1\n" * 1_000_000)
    (folder / "widest-allowed.csv").write_text("\n".join(map(",".join, [names[1:], "1" * 2000, "2" * 2000])))
    with (
        zipfile.ZipFile(folder / "packed.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(201):
            part.write(bytes(2**20))
    for name, cell in [("far-cell.xlsx", "ZZ1000000"), ("wide.xlsx", "XFD2")]:
        book = openpyxl.Workbook()
        book.active["A1"], book.active[cell] = "a", 1
        book.save(folder / name)
    pq.write_table(pa.table({"a": pa.repeat(True, 5_000_001)}), folder / "long.parquet")
    repeated = pa.DictionaryArray.from_arrays(pa.repeat(0, 100_000), ["x" * 50_000])
    pq.write_table(pa.table({"a": repeated}), folder / "repeated-text.parquet", store_schema=False)


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    pytest.importorskip("resource")
    folder = tmp_path_factory.mktemp("limits")
    write_files(folder)
    command = [sys.executable, "-c", READ_UNDER_A_CAP, *EXPECTED]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return dict(zip(EXPECTED, map(json.loads, done.stdout.splitlines()), strict=True))


@pytest.mark.parametrize("name", EXPECTED)
def test_the_limit_is_named(answers, name):
    assert EXPECTED[name] in answers[name]
