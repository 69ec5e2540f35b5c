"""A file past each limit, and the words that refuse it. The tests and the benchmark share them."""

import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

REFUSALS = {
    "large.csv": "limit of 200 MB",
    "long.csv": "limit of 5,000,000",
    "wide.csv": "limit of 2,000",
    "one-line.csv": "limit of 2,000",
    "hollow.csv": "limit of 100,000,000",
    "packed.xlsx": "limit of 200 MB",
    "far-cell.xlsx": "limit of 30,000,000",
    "wide.xlsx": "limit of 2,000",
    "long.parquet": "limit of 5,000,000",
    "repeated-text.parquet": "limit of 200 MB",
}


def write_oversized_files(folder):
    with (folder / "large.csv").open("wb") as file:
        file.truncate(3 * 2**30)  # sparse: it takes no room on the disk
    (folder / "long.csv").write_text("a,b\n" + "1,2\n" * 5_001_000)
    names = [f"c{place}" for place in range(2001)]
    (folder / "wide.csv").write_text(",".join(names) + "\n" + ",".join("1" * 2001))
    (folder / "one-line.csv").write_text("ab," * 10_000_000)
    (folder / "hollow.csv").write_text(",".join(names[1:]) + "\n" + "1\n" * 1_000_000)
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
