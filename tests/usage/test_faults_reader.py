"""Ordinary files that are easy to misread. In a file's text, ` / ` is a line break."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import classics as c

pytestmark = pytest.mark.usefixtures("elsewhere")


def save(text, name="t.csv"):
    with open(name, "w") as file:
        file.write(text.replace(" / ", "\n") + "\n")
    return name


def read(text, label="y", **options):
    return c.read_table(save(text), label, **options)


def with_column(name, values):
    rows = [f"{np.sin(i):.3f},{value},{'ab'[i % 2]}" for i, value in enumerate(values)]
    return " / ".join([f"x,{name},y", *rows])


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        ("Chr,Start,End,Strand,Length", "chr1,100,900,+,801"),
        ("Chr,Start,End,Strand,Length", "chr1;chr1,100;950,900;990,+;+,842"),
        ("entrez_id,gene_length,GC", "7157,2512,0.41"),
        ("row m/z,row retention time", "181.07,2.4"),
    ],
)
def test_columns_that_annotate_the_features_are_no_samples(names, cells):
    text = f"# Program:featureCounts / Geneid,{names},n1 / g1,{cells},2 / g2,{cells},7"
    data = read(text, None, transpose=True)
    assert (data.sample_names, data.X.tolist()) == (["n1"], [[2, 7]])
    assert repr(names.split(",")[0]) in data.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene,s1,s2 / g1,1,2 / g2,3,4 / Total,4,6", "line 4.*row of totals"),
        ("gene,s1,s2,Total / g1,1,2,3 / g2,3,4,7", "column 'Total'.*row of totals"),
        ("s1,s2,gene / 1.5,2,g1 / 3,4,g2", "first column must name the features"),
    ],
)
def test_totals_and_samples_are_not_taken_for_features_in_rows(text, message):
    with pytest.raises(ValueError, match=message):
        read(text, None, transpose=True)


def test_spellings_of_one_word_are_one_category_but_genotypes_differ():
    def levels(*words):
        return read(with_column("z", words * 2)).X.levels[1]

    assert levels("male", "MALE", "male.", "male", "No", "no", "no") == ("male", "no")
    assert levels("AABB", "AaBb", "aabb") == ("AABB", "AaBb", "aabb")


@pytest.mark.parametrize("written", ["1.250,5", "1 250,5", "1'250,5", "1\u202f250,5"])
def test_thousands_are_read_once_the_decimal_mark_is_named(written):
    text = f"x;y / {written};a / 980,5;b"
    assert read(text, decimal=",").X.tolist() == [[1250.5], [980.5]]
    with pytest.raises(ValueError, match="--decimal"):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('x,y / 1,"a / 2,b / 3,"a / 4,b', "line 2: a quotation mark"),
        ("s,y / p,a / s,y / q,b", "missing or repeated"),
        ("y,x / a,inf / b,inf", "line 2.*not usable"),
    ],
)
def test_rows_are_neither_swallowed_nor_invented(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_comment_opens_no_quotation_and_a_response_is_never_nan():
    assert read('# one, "two / x,y / 1,a / 2,b').y.tolist() == ["a", "b"]
    with pytest.raises(ValueError, match=r"line 3.*'-' is not a number"):
        read("x,y / 1,2.5 / 2,-", continuous=True)


def test_a_sample_with_the_name_of_an_annotation_can_be_kept():
    data = read("gene,Start,Mid / g1,1,2", None, transpose=True, keep="Start")
    assert data.sample_names == ["Start", "Mid"]


@pytest.mark.parametrize(("one", "other"), [("1.1", "1.10"), ("01", "02"), ("1", "01")])
def test_labels_are_text_wherever_they_stand(one, other):
    y = [one, one, other, other]
    rows = " / ".join(f"s{i},{label}" for i, label in enumerate(y))
    genes = "gene,s0,s1,s2,s3 / g1,5,3,8,6"
    assert read(f"{genes} / y,{','.join(y)}", transpose=True).y.tolist() == y
    assert read(genes, transpose=True, labels=save(f"id,y / {rows}", "s.csv")).y.tolist() == y
    assert read(f"x,y / {rows}").y.tolist() == y


def test_codes_and_groups_in_rows_keep_their_spelling():
    text = "gene,s1,s2,s3 / y,a,b,a / code,01,1,01 / litter,1.1,1.10,1.1"
    data = read(text, transpose=True, categorical="code", group="litter")
    assert (data.X.levels, data.groups.tolist()) == ({0: ("01", "1")}, [0, 1, 0])


@pytest.mark.parametrize("error", ["#DIV/0!", "#NAME?", "#WERT!", "#¡REF!", "#####", "Err:502"])
def test_a_spreadsheets_error_is_missing_in_every_kind_of_column(error):
    data = read(f"x,y / 5,a / 3,b / 6,#VALUE! / 2,{error} / 7,a")
    assert (data.y.tolist(), data.sample_names) == (["a", "b", "a"], ["1", "2", "5"])
    assert "2 row(s) without a label" in data.notes[0]
    data = read(f"x,s,g,y / {error},p,{error},a / 3,{error},{error},b / 6,q,k,a", group="g")
    assert_array_equal(data.X, [[np.nan, 0], [3, np.nan], [6, 1]])
    assert data.groups.tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    "rows",
    [
        "discrete,discrete / ,class",
        "d,d / ,c",
        "red blue,a b / ,class",
        "(shade),(kind)",
        "string,",
    ],
)
def test_rows_that_describe_the_columns_are_skipped(rows):
    data = read(f"x,y / {rows} / red,a / blue,b".replace(",", "\t"))
    assert (data.y.tolist(), data.X.levels) == (["a", "b"], {0: ("blue", "red")})
    assert data.notes[0].startswith("Line(s) 2")


def test_a_row_of_units_is_skipped_or_gets_its_line():
    for units in ("[cm],[kg],", "cm,kg,", "(cm),(kg),(class)", "-,-,"):
        assert read(f"h,w,y / {units} / 170,60,a / 180,80,b").X.tolist() == [[170, 60], [180, 80]]
    with pytest.raises(ValueError, match=r"line 2.*'cm' is not a number.*remove the row"):
        read("h,w,y / cm,kg,class / 170,60,a / 180,80,b")


def test_categories_that_are_spelled_as_types_are_data():
    assert len(read("kind,y / text,binary / image,other / text,other").y) == 3


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("5.1,3.5,a / 4.9,3.0,a / 6.2,2.9,b", "a"),
        ("5.1,3.5,c / 4.9,3.0,a / 6.2,2.9,a", "c"),
        ("5.1,3.5,a / 4.9,3.0,a / 6.2,2.9,b", "b"),
        ("5.1,3.5,a / 4.9,3.0,a / 6.2,2.9,b", "y"),
        ("51,35,0 / 49,30,0 / 62,29,1", "0"),
        ("S1,?,35,a / S2,49,30,a / S3,62,29,b", "a"),
        ("red,big,a / red,small,a / blue,big,b", "a"),
    ],
)
def test_a_missing_header_is_pointed_out(text, label):
    with pytest.raises(ValueError, match="--no-header"):
        read(text, label)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("0,1,2 / 0.5,1.5,2 / 0.7,0.2,1 / 0.1,0.3,2", "2"),
        ("400.5,401.5,y / 0.5,1.5,a / 0.7,0.2,b / 0.1,0.3,a", "y"),
        ("age,smoker / 50,smoker / 40,never / 30,smoker", "smoker"),
    ],
)
def test_headings_may_be_numbers_or_occur_below(text, label):
    assert len(read(text, label).y) == 3


def test_without_a_header_the_columns_are_numbered():
    data = read("Irises /  / 5.1,3.5,a / 4.9,3.0,a / 6.2,2.9,b", "3", header=False)
    assert (data.feature_names, data.y.tolist()) == (["1", "2"], ["a", "a", "b"])
    assert data.X[0].tolist() == [5.1, 3.5]


def test_rows_that_all_have_a_cell_too_many_are_not_shifted():
    with pytest.raises(ValueError, match=r"line 2.*one cell more"):
        read("x,y / 1,5,a / 2,7,b / 1,6,a")


@pytest.mark.parametrize(
    "form",
    [
        *("2024-0{}-05", "2024/{}/5", "05.0{}.2024", "{}/5/24", "2024-0{}", "20240{}05"),
        *("{} Jan 2024", '"March {}, 2024"', "0{}JAN2024", "{}-Feb-24", "Mon 2024-01-0{}"),
        *("2024-01-0{}T09:30:00Z", "1/{}/2024 9:30 PM", "0{}:30:00", "2024年{}月5日", "4529{}"),
    ],
)
def test_dates_are_set_aside_with_a_note(form):
    text = with_column("day", [form.format(i) for i in (1, 2, 1, 3)])
    data = read(text)
    assert (data.feature_names, data.groups) == (["x"], None)
    assert "dates, which are never predictors: 'day'" in data.notes[0]
    assert len(read(text, categorical="day").X.levels[1]) == 3


def test_a_table_of_dates_alone_has_no_feature():
    with pytest.raises(ValueError, match=r"no feature left.*dates.*'day'"):
        read("day,y / 2024-01-05,a / 2024-02-05,a / 2024-01-05,b / 2024-03-05,b")


@pytest.mark.parametrize(
    "values", [("10-19", "20-29"), ("1:20", "1:40"), ("May", "June"), (2023, 2024), (45291, 30000)]
)
def test_ranges_titres_months_and_years_are_no_dates(values):
    assert read(with_column("z", values * 2)).feature_names == ["x", "z"]


@pytest.mark.parametrize("word", ["none", "None", "-", "missing"])
def test_a_word_like_none_is_a_category_among_words_and_missing_among_numbers(word):
    assert read(f"x,y / {word},a / {word},b / mild,b").X.levels == {
        0: (word, "mild") if word < "mild" else ("mild", word)
    }
    assert_array_equal(read(f"x,y / {word},a / {word},b / 2,b").X, [[np.nan], [np.nan], [2]])


@pytest.mark.parametrize("delimiter", ", \t")
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"5\" nail", '5" nail'),
        (r"nail 5\"", 'nail 5"'),
        (r"say \"no\", twice", 'say "no", twice'),
        ('5"" nail', '5" nail'),
        ("C:\\nails\\", "C:\\nails\\"),
    ],
)
def test_quotes_are_read_as_r_and_as_spreadsheets_write_them(written, meant, delimiter):
    text = '"x"|"y" / "{}"|"a" / "tack"|"b"'.replace("|", delimiter).format(written)
    assert read(text).X.levels == {0: (meant, "tack")}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("StoreID", np.arange(200) % 4),
        ("SiteID", [f"S{i % 25}" for i in range(200)]),
        ("machine_id", np.arange(200) % 8),
        ("sample", ["blood", "urine", "stool", "saliva"] * 50),
    ],
)
def test_a_code_is_no_subject(name, values):
    data = read(with_column(name, values))
    assert (data.groups, data.grouped_by, data.is_grouping_automatic) == (None, None, False)
    assert f"--group {name}" in data.notes[-1]
    assert len(set(data.sample_names)) == 200
    data = read(with_column(name, values), group=name)
    assert (len(set(data.groups)), data.grouped_by) == (len(set(values)), name)
    assert not data.is_grouping_automatic


@pytest.mark.parametrize(
    ("name", "rows"), [("patient", 50), ("SubjectID", 20), ("id", 20), ("EyeID", 5), ("who", 2)]
)
def test_a_column_that_names_subjects_groups_them_unless_told_otherwise(name, rows):
    text = with_column(name, [f"P{i // rows}" for i in range(200)])
    data = read(text)
    assert (len(set(data.groups)), data.is_grouping_automatic) == (200 // rows, True)
    assert f"grouped by {name!r}" in repr(data)
    assert (read(text, independent=True).groups, data.feature_names) == (None, ["x"])


def test_a_named_group_is_the_whole_truth():
    data = read("patient,cage,x,y / p,k,1,a / p,l,5,b / q,l,2,a / r,m,4,b", group="cage")
    assert data.groups.tolist() == [0, 1, 1, 3]
