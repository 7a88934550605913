"""A table as people save it reads like a clean one, or gets a message that names the cause."""

import csv
import gzip
import io
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import classics as c
from classics.data import text_file

CLEAN = """sample,HLA-A,1007_s_at,sex,class
s1,1.5,-20.25,male,ill
s2,2.25,NA,female,well
s3,0.125,3,female,ill
s4,4,1e-3,NA,well
"""
VALUES = [[1.5, -20.25, 1], [2.25, np.nan, 0], [0.125, 3, 0], [4, 0.001, np.nan]]
COMMAS = CLEAN.replace(",", ";").replace(".", ",")
QUOTED = re.sub(r"([^,\n]+)", r'"\1"', CLEAN)
FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "spaces": QUOTED.replace(",", " "),
    "decimal commas": COMMAS,
    "decimal commas and tabs": COMMAS.replace(";", "\t"),
    "decimal commas in quotes": QUOTED.replace(".", ","),
    "gzip": gzip.compress(CLEAN.encode()),
    "byte-order mark": "\ufeff" + QUOTED,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "quotes": QUOTED,
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", "\xa0\n"),
    "spaces before quotes": QUOTED.replace(",", ", "),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,,\n"),
    "title": 'Study 7, final; 5" discs\n\n' + CLEAN,
    "title from a spreadsheet": "Study 7;;;;\n;;;;\nsep=;\n" + COMMAS,
    "title as wide as the table": "a, b, c, d, e\n" + CLEAN,
    "comments": "# a, b, c, d, e\n# class, 2\n" + CLEAN.replace("s3", "# checked\ns3"),
    "commented header": "# made by a program\n#" + CLEAN,
    "R's row names": CLEAN.replace("sample,", ""),
    "R's row names under an empty cell": QUOTED.replace("sample", ""),
    "delimiter after every row": CLEAN.replace("\n", ",\n"),
    "delimiter after the data rows": CLEAN.replace("\n", ",\n").replace("class,", "class"),
    "GEO's lines": "!Series_title,x\n!Sample_title,a,b,c,d\n"
    + CLEAN
    + "!series_matrix_table_end\n",
    "QIIME's types": CLEAN.replace("s1", "#q2:types,numeric,numeric,categorical,categorical\ns1"),
    "a spreadsheet's error": CLEAN.replace("2.25,NA", "2.25,#WERT!"),
    "typeset minus": CLEAN.replace("-20", "−20"),
    **{
        f"missing as {na!r}": CLEAN.replace("NA", na)
        for na in ("", "NaN", "n/a", "#N/A", "NULL", "?", ".")
    },
    "missing number as a dash": CLEAN.replace("2.25,NA", "2.25,-"),
}


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def assert_clean(data):
    assert data.feature_names == ["HLA-A", "1007_s_at", "sex"]
    assert data.sample_names == ["s1", "s2", "s3", "s4"]
    assert data.X.levels == {2: ("female", "male")}
    assert_array_equal(data.X, VALUES)
    assert_array_equal(data.y, ["ill", "well", "ill", "well"])


def turned(text):
    return "".join(",".join(row) + "\n" for row in zip(*csv.reader(text.splitlines()), strict=True))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_like_the_clean_one(form, write):
    assert_clean(c.read_table(write(FORMS[form]), "class"))


def test_other_encodings_are_read_when_named_and_otherwise_asked_for(write):
    for encoding in ("cp1252", "utf-16", "utf-16-le"):
        path = write(("Étude\n" + CLEAN).encode(encoding))
        assert_clean(c.read_table(path, "class", encoding=encoding))
        with pytest.raises(ValueError, match="--encoding"):
            c.read_table(path, "class")


@pytest.mark.parametrize("corner", ["gene,", ",", ""])
def test_features_in_rows_with_a_label_row_or_a_sheet_in_another_order(corner, write):
    text = turned(CLEAN).replace("sample,", corner)
    assert_clean(c.read_table(write(text), "class", transpose=True))
    sheet = write(
        "Title\nclass;age;id\nwell;1;s4\nill;2;s9\nill;3;s1\nill;4;s3\nwell;5;s2\n", "sheet.csv"
    )
    data = c.read_table(write(text), "class", labels=sheet, transpose=True)
    assert_clean(data)
    assert "1 sample(s) of sheet.csv are not in the table." in data.notes


def test_descriptions_and_samples_that_the_sheet_lacks_are_set_aside_and_counted(write):
    table = write("id,about,a,b,c\ng1,some gene,1,2,3\ng2,another,4,5,6\n")
    data = c.read_table(table, labels=write("sample,kind\nc,x\na,y\n", "sheet.csv"), transpose=True)
    assert_array_equal(data.X, [[1, 4], [3, 6]])
    assert (data.y.tolist(), data.sample_names) == (["y", "x"], ["a", "c"])
    assert re.search("'about'.*1 row.* without a label.*'b'", " ".join(data.notes))


def test_row_numbers_never_match_a_sheet_nor_name_the_features(write):
    sheet = write(",name,class,patient\n0,9,b,p\n1,8,b,p\n2,1,a,q\n3,0,a,q\n", "sheet.csv")
    for text, transpose in [
        (",name,g\n0,0,0.5\n1,1,1.5\n2,8,2.5\n3,9,3.5\n", False),
        (",gene,0,1,8,9\n1,g,0.5,1.5,2.5,3.5\n", True),
    ]:
        data = c.read_table(write(text), "class", labels=sheet, transpose=transpose)
        assert (data.y.tolist(), data.feature_names, data.groups.tolist()) == (
            list("aabb"),
            ["g"],
            [0, 0, 2, 2],
        )
    with pytest.raises(ValueError, match="no column of sample names"):
        c.read_table(write(",g\n0,0.5\n1,1.5\n"), "class", labels=sheet)


@pytest.mark.parametrize(
    "sheet", ["#SampleID\tclass\n01\ta\n02\tb\n", '"class"\n"01" "a"\n"02" "b"\n']
)
def test_a_sheet_of_two_columns_needs_no_label_and_a_gap_loses_no_sample(sheet, write):
    table, sheet = (
        write("gene,S1,S2\nA,1.5,-\nB,2.5,1.5\nC,3,4\n"),
        write(sheet.replace("0", "S"), "sheet"),
    )
    assert c.read_table(table, labels=sheet, transpose=True).y.tolist() == ["a", "b"]


def test_semicolons_and_commas_inside_cells_do_not_decide_the_delimiter(write):
    for text in (
        '"g" "y"\n"1" 1.5 "a, late"\n"2" 2.5 "b"\n',
        "id\tstarts\tg\ty\nA\tc;1;2;3\t1.5\ta\nB\tc;4;5;6\t2.5\tb\n",
    ):
        assert c.read_table(write(text), "y").X[:, "g"].tolist() == [1.5, 2.5]


def table_with(name, values, first=False):
    rows = [[f"{i % 7 / 3:.3f}", "ab"[i // 12]] for i in range(24)]
    rows = [
        [str(v), *r] if first else [*r, str(v)]
        for v, r in zip([name, *values], [["x", "y"], *rows], strict=True)
    ]
    return "".join(",".join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("name", "values", "first"),
    [
        ("code", [f"T{i}" for i in range(24)], False),
        ("n", range(101, 125), False),
        ("n", range(24, 0, -1), False),
        ("code", range(1000, 1240, 10), True),
        ("PatientID", [i * 7919 % 1009 for i in range(24)], False),
        ("visit", [1, 2, 3, 4, *range(6, 26)], False),
        ("patient_id", np.arange(24) // 8, False),
        ("sample", [f"10317.{i + 10}0" for i in range(24)], False),
        ("when", [f"2020-01-{i + 1:02}" for i in range(24)], True),
    ],
)
def test_an_identifier_names_the_samples_and_is_no_predictor_unless_kept(
    name, values, first, write
):
    path = write(table_with(name, values, first))
    data = c.read_table(path, "y")
    assert (data.feature_names, data.sample_names) == (["x"], list(map(str, values)))
    assert name in c.read_table(path, "y", keep=name).feature_names


def test_measurements_and_categories_are_not_taken_for_identifiers(write):
    for name, values in [("lipid", [i * 37 % 101 for i in range(24)]), ("ID1", np.arange(24) / 7)]:
        assert name in c.read_table(write(table_with(name, values, True)), "y").feature_names
    path = write(table_with("drug", ["none", "A", "1"] * 8))
    assert c.read_table(path, "y", categorical="drug").X.levels == {1: ("1", "A", "none")}
    assert c.read_table(path, "y", drop=["drug"]).feature_names == ["x"]


def test_a_repeated_identifier_or_a_named_column_groups_the_samples(write):
    assert_array_equal(
        c.read_table(write(table_with("patient", np.arange(24) // 2)), "y").groups,
        np.arange(24) // 2 * 2,
    )
    data = c.read_table(write(table_with("cage", ["p", "q", ""] * 8)), "y", group="cage")
    assert (data.feature_names, len(set(data.groups))) == (["x"], 10)


def test_labels_keep_their_meaning(write):
    def labels(*words, **options):
        return (
            c.read_table(write(table_with("z", words * (24 // len(words)))), "z", **options)
            .y[:3]
            .tolist()
        )

    assert labels("1", "2.0", "2") == [1, 2, 2]
    assert labels("+", "-", "None") == ["+", "-", "None"]
    assert labels("01", "02", "NA") == ["01", "02", "01"]
    assert labels(*np.arange(24) / 8, continuous=True) == [0, 0.125, 0.25]


def test_a_comma_before_three_digits_is_ambiguous_until_the_user_says(write):
    path = write(table_with("z", ['"1,250"', "980"] * 12))
    with pytest.raises(ValueError, match=r"line 2, column 'z'.*--decimal"):
        c.read_table(path, "y")
    assert c.read_table(path, "y", decimal=".").X[0, 1] == 1250


@pytest.mark.parametrize(
    ("content", "label", "message"),
    [
        (
            CLEAN.replace("0.125", "high"),
            "class",
            "line 4, column 'HLA-A': 'high' is not a number.*--drop",
        ),
        (CLEAN.replace("0.125", "1_0"), "class", "line 4, column 'HLA-A'"),
        (CLEAN.replace("0.125", "-Inf"), "class", "line 4, column 'HLA-A'.*not usable"),
        (COMMAS.replace("0,125", "0.125"), "class", "line 4, column 'HLA-A'.*--decimal"),
        (table_with("z", [f"{i}%" for i in range(24)]), "y", "line 2, column 'z'"),
        (table_with("z", [f"{i}.5 mg" for i in range(24)]), "y", "line 2, column 'z'"),
        (table_with("z", ["<5"] * 16 + list(range(5, 21, 2))), "y", "line 2, column 'z': '<5'"),
        (CLEAN.replace("3,female", "female"), "class", "line 4: the row has 4 cells.*has 5"),
        (CLEAN.replace("3,female", "3,3,female"), "class", "line 4: the row has 6 cells"),
        (CLEAN.replace("s3", '"s3'), "class", "line 4: a quotation mark"),
        (
            CLEAN.replace("female,ill", "female,Ill"),
            "class",
            "line 4.*'Ill' and 'ill' differ only in case",
        ),
        ("id;g;c\nA;1.250;a\nB;980;b\n", "c", "line 2, column 'g'.*--decimal"),
        (CLEAN, "Clas", "no column 'Clas'. Did you mean 'class'"),
        (turned(CLEAN), "class", "--transpose"),
        (CLEAN.replace("sex", "class"), "class", "2 columns named 'class'"),
        (table_with("z", np.arange(24) % 13 / 3), "z", "looks continuous"),
        (b"PK\x03\x04 and so on", "class", "workbook"),
        (gzip.compress(CLEAN.encode())[:-12], "class", "damaged"),
        ("", "class", "holds no table"),
        ("a,class\n", "class", "no rows"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_what_is_ambiguous_gets_its_place_and_a_remedy(content, label, message, write):
    with pytest.raises(ValueError, match=message):
        c.read_table(write(content), label)


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("id,class\ns1,a\ns2,b\ns1,b\n", "line 4.*'s1' has another label on line 2"),
        ("id,class\nt1,a\nt2,b\n", "No sample"),
        ("s1,a\ns2,b\n", "Give it a header"),
        ("id,class,age\ns1,a,1\n", "--label"),
    ],
)
def test_a_sheet_that_cannot_be_matched_is_refused(sheet, message, write):
    with pytest.raises(ValueError, match=message):
        c.read_table(write(CLEAN), labels=write(sheet, "sheet.csv"))


def test_a_table_past_the_limits_is_refused(write, monkeypatch):
    long = "a,b\n" + "1,x\n" * 5000
    monkeypatch.setattr(text_file, "MOST_CELLS", 1000)
    with pytest.raises(ValueError, match="more than 1,000 cells"):
        c.read_table(write(long), "b")
    monkeypatch.setattr(text_file, "MOST_BYTES", 2000)
    for content in (long, gzip.compress(long.encode())):
        with pytest.raises(ValueError, match="GB of text"):
            c.read_table(write(content), "b")


def test_a_lone_new_row_with_a_cell_too_many_is_not_shifted(write):
    learned = c.read_table(write("id,a,b,y\nS1,0.5,1.5,p\nS2,2.5,3.5,q\n"), "y")
    assert c.read_table(write('id,a,b\n"1",N1,1.5,2.5\n'), like=learned).X.tolist() == [[1.5, 2.5]]
    with pytest.raises(ValueError, match=r"line 2.*one cell more"):
        c.read_table(write("id,a,b\nN1,1,5,2.5\n"), like=learned)


def test_a_stray_word_far_down_is_found(write):
    with pytest.raises(ValueError, match="line 40002, column 'b'"):
        c.read_table(write("a,b,y\n" + "0.5,1,p\n0.7,2,q\n" * 20_000 + "1,oops,p\n"), "y")


words = st.text("ABé ,;\t\"'=#<$\n", min_size=0, max_size=5).map(lambda text: f"w{text}z")


@given(
    st.lists(words, min_size=2, max_size=4, unique=True),
    st.lists(words, min_size=2, max_size=2, unique=True),
    st.sampled_from([",.", ";.", ";,", "\t."]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
    st.data(),
)
def test_whatever_is_written_is_read_back(
    tmp_path_factory, names, classes, marks, end, quoting, transpose, data
):
    cell = st.floats(-1e100, 1e100).filter(lambda x: not x.is_integer()) | st.just(np.nan)
    rows = [
        [0.5] * len(names),
        *data.draw(
            st.lists(
                st.lists(cell, min_size=len(names), max_size=len(names)), min_size=3, max_size=9
            )
        ),
    ]
    y = [classes[i % 2] for i in range(len(rows))]
    cells = [
        [f"s{i}", *(repr(x).replace(".", marks[1]) for x in row), y[i]]
        for i, row in enumerate(rows)
    ]
    cells, text = [["sample", *names, "class"], *cells], io.StringIO()
    writer = csv.writer(text, delimiter=marks[0], lineterminator=end, quoting=quoting)
    writer.writerows(zip(*cells, strict=True) if transpose else cells)
    path = tmp_path_factory.mktemp("round") / "table.txt"
    path.write_bytes(text.getvalue().encode())
    if len({" ".join(label.split()) for label in classes}) == 2:
        read = c.read_table(path, "class", transpose=transpose)
        assert (read.feature_names, read.y.tolist()) == (names, y)
        assert_array_equal(read.X, rows)


@pytest.mark.parametrize("start", range(3))
def test_codes_among_words_keep_their_spelling_wherever_they_stand(tmp_path, start):
    codes = (["01", "A", "B", "1.10", "A", "B", "C", "A"] * 9)[start:]
    rows = [f"{np.sin(i):.3f},{code},{i % 2}\n" for i, code in enumerate(codes)]
    (tmp_path / "t.csv").write_text("x,code,y\n" + "".join(rows))
    X = c.read_table(tmp_path / "t.csv", "y").X
    assert X.levels == {1: ("01", "1.10", "A", "B", "C")}


def test_a_row_of_totals_is_no_class_and_a_hard_space_is_a_space(tmp_path):
    path, table = tmp_path / "t.csv", "y,x,site\na,1.5,left arm\nb,0.5,left\xa0arm\na,2,leg\n"
    path.write_text(table, "utf-8")
    assert c.read_table(path, "y").X.levels == {1: ("left arm", "leg")}
    path.write_text(table + "Total,4,\n", "utf-8")
    with pytest.raises(ValueError, match=r"line 5.*row of totals"):
        c.read_table(path, "y")
