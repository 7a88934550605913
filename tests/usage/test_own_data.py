"""`classics compare FILE` and `classics predict`, as a biologist would call them."""

import csv
import json
import re
import shlex
from html import unescape
from pathlib import Path

import numpy as np
import pytest

import classics as c
from classics.cli import report
from classics.cli.main import main

QUICK = "--splits 6 --methods DLDA kNN"
pytestmark = pytest.mark.usefixtures("elsewhere")


def save(name, columns):
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])


def read(name):
    with open(name, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def genes(X):
    return {f"g{j}": column for j, column in enumerate(X.round(3).T.tolist())}


@pytest.fixture
def table():
    """Two features tell the classes apart, and the last sample is mislabelled."""
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    X = rng.normal(size=(40, 6)) + 3 * np.outer(y, [1, 1, 0, 0, 0, 0])
    X[3, 2], y[-1] = np.nan, 0
    columns = dict(zip(["<b>", "$x^$", "=A1", "d", "e", "f"], X.round(3).T, strict=True))
    labels = np.array(["<i>no", "=yes$_$"])[y]
    return {
        "id": [f"@<s{i}>" for i in range(40)],
        **columns,
        "site": list("ppqqr") * 8,
        "y": labels,
    }


def test_the_report_has_the_finding_and_keeps_names_as_text(table, capsys):
    save("t.csv", table)
    assert (
        main(f"compare t.csv --label y {QUICK} --splits 20 --features 3 --permutations 2".split())
        == 0
    )
    assert capsys.readouterr().out.startswith("t.csv: 40 samples × 7 features")
    page = Path("classics-results/report.html").read_text("utf-8")
    for name in ("<b>", "<i>no", "@<s39>"):
        assert name not in page
        assert name in unescape(page)
    assert re.findall(r'(?:src|href)="([^,]+)', page) == ["data:image/png;base64"] * 2
    assert "p = 0.333" in page
    assert {row["feature"] for row in read("classics-results/features.csv")[:2]} == {"<b>", "$x^$"}
    assert read("classics-results/samples.csv")[0]["sample"] == "'@<s39>"
    for path in Path("classics-results").glob("*.csv"):
        assert not re.search(r'(^|,)"?[=@]', path.read_text("utf-8"), re.MULTILINE)

    command = shlex.split(unescape(re.search("<code>(.*)</code>", page)[1]))
    Path("classics-results/report.html").unlink()
    assert main(command[1:]) == 0
    assert Path("classics-results/report.html").read_text("utf-8") == page


@pytest.mark.parametrize("trap", ["none", "sorted ids", "replicates", "patients"])
def test_on_noise_the_headline_error_is_at_chance(trap, capsys, monkeypatch):
    """Averaged over 8 datasets of 60 × 5,000. Each error has an SD of at most about 0.1."""
    monkeypatch.setattr(report, "_figure", lambda *_: b"")  # no need to draw 16 of them
    errors, y = [], np.repeat(["a", "b"], 30)
    for seed in range(8):
        X = np.random.default_rng(seed).normal(size=(60, 5000))
        if trap in ("replicates", "patients"):
            X = X[::3].repeat(3, axis=0) + (0.1 * X if trap == "patients" else 0)
        extra = {"sorted ids": {"n": range(60)}, "patients": {"who": np.arange(60) // 3}}.get(
            trap, {}
        )
        save("noise.csv", genes(X) | extra | {"y": y})
        group = " --group who" * (trap == "patients")
        main(f"compare noise.csv --label y {QUICK} CART --json{group}".split())
        errors.append(json.loads(capsys.readouterr().out)["nested"]["error"])
    assert np.mean(errors) == pytest.approx(0.5, abs=3 * 0.1 / np.sqrt(8))


def test_an_interrupted_run_leaves_earlier_results_and_no_input_is_overwritten(
    table, monkeypatch, capsys
):
    save("t.csv", table)
    main(f"compare t.csv --label y {QUICK} --out old".split())
    before = {path: path.read_bytes() for path in Path("old").iterdir()}
    assert {path.name for path in before} == set(report.FILES)
    write_bytes = Path.write_bytes

    def interrupted(path, content):
        write_bytes(path, content[:9])
        if "splits" in path.name:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    assert main(f"compare t.csv --label y {QUICK} --out old --seed 5".split()) == 130
    assert {path: path.read_bytes() for path in Path("old").iterdir()} == before

    save("samples.csv", table)
    assert main(["compare", "samples.csv", "--label", "y", "--out", "."]) == 1
    assert main(["predict", "t.csv", "samples.csv", "--label", "y", "--out", "samples.csv"]) == 1
    assert capsys.readouterr().err.count("would overwrite samples.csv") == 2
    assert Path("samples.csv").read_bytes() == Path("t.csv").read_bytes()


def test_a_column_that_restates_the_label_is_pointed_out(table, capsys):
    save("t.csv", table | {"code": (table["y"] == "<i>no") * 7})
    main(f"compare t.csv --label y {QUICK}".split())
    assert "'code' only restates the classes" in capsys.readouterr().out


@pytest.mark.parametrize("method", ["--method DLDA", "--method CART", "--method SVM", QUICK])
def test_predict_matches_columns_by_name(method, table, capsys):
    save("t.csv", table)
    new = {name: list(table[name][:2]) for name in reversed(table) if name != "y"}
    new["site"][0], new["d"][1], new["remark"] = "elsewhere", "", ["1", "odd"]
    save("new.csv", new)
    assert main(f"predict t.csv new.csv --label y {method} --out p.csv".split()) == 0
    rows = read("p.csv")
    assert [(row["sample"], row["predicted"]) for row in rows] == [
        ("'@<s0>", "<i>no"),
        ("'@<s1>", "'=yes$_$"),
    ]
    assert float(rows[0]["P(<i>no)"]) > 0.5 > float(rows[1]["P(<i>no)"])
    assert "'elsewhere'" in capsys.readouterr().err
    main(f"predict t.csv new.csv --label y {method}".split())
    assert capsys.readouterr().out == Path("p.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare t.csv", "--label"),
        ("compare absent.csv --label y", "no file or dataset"),
        ("compare t.csv --label y --labels absent.csv", "absent.csv"),
        ("compare t.csv --label d", "continuous"),
        ("compare t.csv --label y --drop dd", "no column 'dd'"),
        ("compare t.csv --label y --group sight", "Did you mean 'site'"),
        ("compare t.csv --label y --encoding klingon", "no encoding"),
        ("compare t.csv --label one", "only one class"),
        ("compare t.csv --label y --group one", "One group"),
        ("compare heart --label y", "is for a file"),
        ("compare leukemia --methods QDA --splits 1", "QDA could not be fitted"),
        ("predict t.csv short.csv --label y", "lacks the feature(s) 'f'"),
        ("predict t.csv words.csv --label y", "line 2, column 'f'"),
    ],
)
def test_a_mistake_gets_a_message_and_a_failing_status(line, message, table, capsys):
    save("t.csv", table := table | {"one": ["a"] * 40})
    save("short.csv", {name: table[name] for name in table if name != "f"})
    save("words.csv", table | {"f": ["low", "high"] * 20})
    assert main(line.split()) == 1
    assert message in capsys.readouterr().err


def test_the_table_reads_as_the_dataset_that_it_was_written_from(heart):
    path = Path(__file__).resolve().parents[2] / "datasets/heart.csv"
    data = c.read_table(path, "diameter narrowing")
    np.testing.assert_array_equal(data.X, heart.X)
    assert (data.X.levels, data.feature_names) == (heart.X.levels, heart.feature_names)


def test_a_named_dataset_predicts_a_file_with_features_in_rows(diabetes, capsys):
    X = np.asarray(diabetes.X)
    save("new.csv", {"feature": diabetes.feature_names, "first": X[0], "last": X[-1]})
    assert main(shlex.split("predict diabetes new.csv --transpose --method LDA")) == 0
    rows = [line.split(",")[:2] for line in capsys.readouterr().out.splitlines()]
    assert rows[1:] == [["first", "normal"], ["last", "overt"]]
