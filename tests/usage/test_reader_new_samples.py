"""A file of new samples is read as the training file was. ` / ` is a line break."""

import csv

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import classics as c
from classics.cli.main import main
from tests.usage.test_faults_reader import read, save

pytestmark = pytest.mark.usefixtures("elsewhere")

T = "u,v,y / 1,5,a / 2,7,a / 3,6,a / 7,6,b / 9,5,b / 8,7,b"
ONE = "u,y / 1,a / 3,a / 2,a / 7,b / 9,b / 8,b"
BIRTHS = "h;w;y / 170,5;3100;a / 172;3300;a / 168;3200;a / 171;4100;b / 169;4000;b / 173;4200;b"
FLAGS = "f,u,y / True,1,a / True,2,a / True,3,a / False,2,b / False,1,b / False,3,b"


def read_new(text, like, **options):
    return c.read_table(save(text, "n.csv"), like=like, **options)


def run_predict(train, new, *options):
    files = [save(train), save(new, "n.csv")]
    return main(["predict", *files, "--label", "y", "--method", "DLDA", "--out", "p.csv", *options])


def predictions(train, new, *options):
    assert run_predict(train, new, *options) == 0
    with open("p.csv") as file:
        return [f"{row['sample']} {row['predicted']}" for row in csv.DictReader(file)]


@pytest.mark.parametrize(
    ("train", "new", "expected"),
    [
        (FLAGS, "f,u / TRUE,2 / FALSE,2", ["1 a", "2 b"]),
        (ONE, "u / 2 / 8", ["1 a", "2 b"]),
        (ONE, "u / 2,5 / 8,5", ["1 a", "2 b"]),
        (ONE, "u / 2 /  / 8", ["1 a", "3 b"]),
        (T, "u,v / 1,6 / , / 9,6", ["1 a", "3 b"]),
        (T, "V,U / 6,1 / 6,9", ["1 a", "2 b"]),
        (T, "u,v / p,1,6 / q,9,6", ["p a", "q b"]),
        (T, '"u" "v" / "7" 1 6 / "2" 9 6', ["7 a", "2 b"]),
    ],
)
def test_predict_reads_the_new_file_as_meant(train, new, expected):
    assert predictions(train, new) == expected


@pytest.mark.parametrize(
    ("train", "new", "message"),
    [
        (BIRTHS, "h;w / 171;3.950", "--decimal"),
        (BIRTHS.replace("170,5", "170"), "h;w / 171;3.950", "--decimal"),
        (BIRTHS.replace(",", "."), "h;w / 171;3,950", "--decimal"),
        (BIRTHS, "version;h;w / 1.5;171;3.950", "--decimal"),
        (T, "u,v / 1,6,0 / 2,7,0", "one cell more"),
        (T, "u,v / low,6 / high,7", "'low' is not a number"),
        (T, "1,6 / 2,7", "--no-header"),
    ],
)
def test_predict_asks_where_the_new_file_is_ambiguous(train, new, message, capsys):
    assert run_predict(train, new) == 1
    assert message in capsys.readouterr().err


def test_the_decimal_mark_and_the_thousands_are_learned():
    assert predictions(BIRTHS, "h;w / 171;3.950", "--decimal", ",") == ["1 b"]
    assert read_new("h;w / 171;3.950", read(BIRTHS, decimal=",")).X.tolist() == [[171, 3950]]
    assert read_new("h\tw / 1,710\t3950", read(BIRTHS)).X.tolist() == [[1.71, 3950]]
    assert read_new("h,w / 171.5,3950", read(BIRTHS)).X.tolist() == [[171.5, 3950]]


@pytest.mark.parametrize(
    ("learned", "written"),
    [
        (("False", "True"), ("FALSE", "true")),
        (("False", "True"), ("0", "1.0")),
        (("no", "yes"), ("FALSE", "Yes.")),
        (("left arm", "leg"), ("Left  Arm", "ＬＥＧ")),
        (("1", "2"), ("1.0", "2,00")),
        (("01", "02"), ("1", "2")),
        (("AA", "Aa"), ("AA", "Aa")),
    ],
)
def test_levels_are_recognised_however_they_are_spelled(learned, written):
    data = read("s;y / {};a / {};b".format(*learned), categorical="s")
    new = read_new("id;s / p;{1} / q;{0} / r;NA".format(*written), data)
    assert new.X.levels == data.X.levels == {0: learned}
    assert_array_equal(new.X, [[1], [0], [np.nan]])


def test_a_spelling_that_fits_two_levels_or_none_is_a_new_level():
    new = read_new("s / aa / left arm", read("s,y / AA,a / Aa,b"))
    assert (new.X.levels, new.X.tolist()) == ({0: ("AA", "Aa", "aa", "left arm")}, [[2], [3]])


def test_each_column_keeps_its_role():
    rows = " / ".join(f"{i % 3 / 2},T{i},{i * 7 % 5},{'ab'[i % 2]}" for i in range(8))
    data = read(f"dose,code,age,y / {rows}")
    new = read_new("y,age,dose,code / a,1,0.5,T9", data)
    assert (new.sample_names, new.X.tolist()) == (["T9"], [[0.5, 1]])
    counting = " / ".join(f"{i},0.5" for i in range(12))
    assert read_new(f"age,dose / {counting}", data).X[:, "age"].tolist() == list(range(12))


def test_new_samples_are_named_by_the_group_if_nothing_else_names_them():
    data = read("u,who,y / 1,p,a / 2,p,a / 3,q,b", group="who")
    assert read_new("u,who / 1,r / 2,s", data).sample_names == ["r", "s"]


def test_row_names_are_told_from_a_cell_too_many_among_categories():
    data = read("s,t,y / p,q,a / q,p,b")
    assert read_new("s,t / r1,p,q / r2,q,p", data).X.tolist() == [[0, 1], [1, 0]]
    with pytest.raises(ValueError, match="one cell more"):
        read_new("s,t / p,q,z / q,p,z", data)


def test_annotation_is_learned():
    data = read(
        "gene,score,note,s1,s2 / g1,9,x,1,2 / g2,8,z,3,4", None, transpose=True, drop="score"
    )
    new = read_new("gene,score,note,n1 / g2,8,1,6 / g1,9,2,5", data, transpose=True)
    assert (new.sample_names, new.X.tolist()) == (["n1"], [[5, 6]])


def test_a_named_dataset_lends_its_types_and_levels(heart):
    words = heart.X.levels
    row = [words[j][int(x)].upper() if j in words else f"{x:g}" for j, x in enumerate(heart.X[0])]
    for header in (";".join(heart.feature_names) + " / ", ""):
        new = read_new(header + ";".join(row).replace(".", ","), heart, header=bool(header))
        assert (new.X.levels, new.X.tolist()) == (words, heart.X[:1].tolist())


@pytest.mark.parametrize("row", ["N,a,1,6", "N,,1,6", "N,1,6", "b,1,6", "1,6"])
def test_without_a_header_columns_are_matched_by_position(row):
    data = read("S1,a,1,5 / S2,b,9,7 / S3,a,2,6", "2", header=False, drop="1")
    if row == "b,1,6":  # a name or a label
        with pytest.raises(ValueError, match="not clear which its 3 columns"):
            read_new(row, data, header=False)
    else:
        assert read_new(row, data, header=False).X.tolist() == [[1, 6]]


@pytest.mark.parametrize("row", ["7,1,6", "1", "1,6,a,0"])
def test_without_a_header_other_columns_are_refused(row):
    with pytest.raises(ValueError, match="no header"):
        read_new(row, read(T), header=False)
