import contextlib
import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import hdrcore as h
from hdrcore.io.files import read_runs
from hdrcore.io.limits import Limits

ROWS = "1.5,-20\n2.25,31\n0.125,7\n4.0,12\n"
CLEAN = "größe,b\n" + ROWS
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
VALUES = [[1.5, -20], [2.25, 31], [0.125, 7], [4, 12]]


@pytest.fixture
def read(tmp_path):
    def from_content(content, name="table", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return h.read_samples(tmp_path / name, **options)

    return from_content


SAVED = {
    "european": EUROPEAN,
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "spaces and decimal commas": EUROPEAN.replace(";", "  "),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
    "blank rows": CLEAN.replace("\n", "\n\n,\n"),
    "title": "Results, 2024 run\nExported by: lab\n\n" + CLEAN,
    "padded title": "Results;\n;\n" + EUROPEAN,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "comments": "# made today\n" + CLEAN.replace("7\n", "7\n# halfway\n") + "# done",
    "commented header": "# größe b\n" + ROWS.replace(",", " "),
    "pandas index": ",größe,b\n" + "".join(f"{i},{row}\n" for i, row in enumerate(ROWS.split())),
    "r table": '"größe" "b"\n'
    + "".join(f'"{i}" {r}\n' for i, r in enumerate(ROWS.replace(",", " ").splitlines(), 1)),
    "units": CLEAN.replace("b\n", "b\n(cm),(kg)\n"),
    "fortran": CLEAN.replace("0.125", "0.125D+00").replace("-20", "−20"),
    "line break in a cell": "größe,b,note\n" + ROWS.replace("\n", ',"two\nlines"\n'),
    "half-written row": CLEAN + "3.",
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("how", SAVED)
def test_as_people_save_it(read, how):
    samples = read(SAVED[how])
    assert (samples.names, samples.values.tolist()) == (["größe", "b"], VALUES)


@pytest.mark.parametrize("missing", ["", "NA", "n/a", "NaN", "#N/A", "null", "-", "?"])
def test_missing_values(read, missing):
    samples = read(CLEAN.replace("1.5", missing))
    assert_array_equal(samples.values, [[np.nan, -20], *VALUES[1:]])


def test_no_header_and_single_columns(read):
    assert read(ROWS).values.tolist() == VALUES
    assert read("x\n1,5\n2,25\n").values.tolist() == [[1.5], [2.25]]
    assert read("3\n4.5\n").values.tolist() == [[3], [4.5]]
    assert read('a,b\n"1,234.5",1\n"2,000",2\n')["a"].tolist() == [1234.5, 2000]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("a,b\n", "No rows of numbers"),
        ("1,5\n2,25\n", "two columns, or one with a decimal comma"),
        ("a\tb\n1,234\t1\n5,678\t2\n", "decimals or thousands"),
        (CLEAN.replace("2.25", "about 2"), "Line 3, column 'größe': 'about 2'"),
        (CLEAN.replace("1.5", "about 2"), "Line 2, column 'größe': 'about 2'"),
        (CLEAN.replace("31", "31,5"), "Line 3 has 3 cells"),
        ("a;b\n1.234;1\n5.678;2\n", "decimals or thousands"),
        ("a\n~3\n4\n5\n", "Two rows could be the header"),
        (bytes(range(256)), "not text"),
        (b"\x80\x04pickled", "pickle"),
    ],
)
def test_refusals_name_the_cause(read, content, cause):
    with pytest.raises(h.InputError, match=cause):
        read(content)


@pytest.mark.parametrize("separator", [",", " "])
def test_a_file_of_many_blocks(read, separator):
    values = np.random.default_rng(0).normal(size=(120_000, 3))
    lines = [separator.join(map(repr, row)) for row in values.tolist()]
    lines.insert(70_000, "# a note")
    assert_array_equal(read("\n".join(lines)).values, values)
    lines[100_000] = separator.join("1x2")
    with pytest.raises(h.InputError, match="Line 100,001"):
        read("\n".join(lines))


def test_special_columns_are_not_variables(read):
    rows = "".join(
        f"{chain},{draw},{draw + chain / 10},-{draw},g\n" for draw in range(5) for chain in (1, 2)
    )
    samples = read(".chain,.draw,x,log_weight,kind\n" + rows)
    assert (samples.names, list(samples.groups)) == (["x"], ["kind"])
    assert_allclose(samples.by_chain("x")[1], np.arange(5) + 0.2)
    assert_allclose(samples.weights[:5], np.exp(-np.arange(5)))


def test_body_weight_is_a_variable(read):
    assert read("height,weight\n170,65\n180,82\n").names == ["height", "weight"]
    assert read("x,Weight\n170,1\n180,3\n").weights.tolist() == [1, 3]


@pytest.mark.parametrize("limit", ["bytes", "values", "columns"])
def test_limits(tmp_path, limit):
    (tmp_path / "bomb").write_bytes(gzip.compress(b"1.5,2,3,4\n" * 10**6))
    with pytest.raises(h.InputError, match=f"too large: it has .* {limit}"):
        read_runs([tmp_path / "bomb"], Limits(**{limit: 3 if limit == "columns" else 10**5}))


WORDS = [
    "1",
    "2.5",
    "3,5",
    "-1e400",
    "0",
    "nan",
    "x",
    "weight",
    "chain",
    "draw",
    "lp__",
    "log_weight",
]
MARKS = [
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\n",
    "\r",
    '"',
    "#",
    "é",
    "\0",
    "# save_warmup=1\n",
    "# thin=0\n",
]
soup = st.lists(st.sampled_from(WORDS + MARKS), max_size=40).map("".join)
tables = st.builds(
    lambda rows, mark: "\n".join(map(mark.join, rows)),
    st.lists(
        st.lists(st.sampled_from(WORDS[:6] * 3 + WORDS + [""]), min_size=2, max_size=3), max_size=30
    ),
    st.sampled_from(MARKS[:4]),
)


@settings(max_examples=600)
@given(content=(soup | tables).map(str.encode) | st.binary(max_size=60))
def test_only_samples_or_an_input_error_come_out(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzz_1.txt"
    path.write_bytes(content)
    with contextlib.suppress(h.InputError):
        samples = h.read_samples(path)
        assert samples.values.shape == (len(samples.weights), len(samples.names))
        assert samples.weights.max() > 0


def test_spreadsheet_habits(read):
    rows = "".join(f"r{i},{i}%\n" for i in range(5))
    assert read(f"name,share\n{rows}\nTotal,10%\nSD,1.6%\n")["share"].tolist() == [0, 1, 2, 3, 4]
    assert_array_equal(read("a,b\n1.5,2\n3,4\n5\n6\n7\n")["b"], [2, 4, np.nan, np.nan, np.nan])
    assert read("1.5 2 3 4").values.shape == (4, 1)
    assert read("height,weight\n20,0.8\n21,0.9\n").names == ["height", "weight"]


def test_a_long_table_of_several_parameters_is_not_trimmed(read):
    rows = "".join(
        f"{i},1,{name},{mean + i % 7}\n" for name, mean in (("a", 900), ("b", 0)) for i in range(99)
    )
    assert len(read("Iteration,Chain,Parameter,value\n" + rows)) == 198


@pytest.mark.parametrize("neighbour", ["age", "size_kpc", "length_scale"])
@pytest.mark.parametrize("kind", ["summing to one", "importance", "repeats", "bodies"])
def test_weights_are_known_by_their_values_before_their_neighbours(read, neighbour, kind):
    r = np.random.default_rng(0)
    mild = r.uniform(0.5, 2, 200)
    weights = {
        "summing to one": mild / mild.sum(),
        "importance": 37 * r.lognormal(0, 3, 200),
        "repeats": r.geometric(0.3, 200),
        "bodies": mild,
    }[kind]
    rows = "".join(f"{x},{w}\n" for x, w in zip(r.normal(size=200), weights, strict=True))
    assert read(f"{neighbour},weight\n{rows}").is_weighted == (kind != "bodies")
