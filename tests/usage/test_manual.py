"""The manual's examples run and print what it shows, and its links lead somewhere."""

import re

import pytest

import classics as c
from tests.manual import PAGES, ROOT, run_examples

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@every_page
def test_examples_print_what_the_page_shows(page):
    assert run_examples(page) == page.read_text("utf-8")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "datasets/README.md"], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), flags=re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings
            ], link


def test_the_course_points_to_functions_that_exist():
    rows = re.findall(
        r"\]\(\.\./(\S+\.py)\) \| `(\w+)` \|$", (ROOT / "docs/course.md").read_text(), re.M
    )
    sources = [
        (name, (ROOT / path).read_text()) for path, name in rows if path.startswith("classics")
    ]
    assert len(sources) >= 20
    assert [name for name, source in sources if f"def {name}(" not in source] == []


def test_every_public_name_is_listed():
    page = (ROOT / "docs/names.md").read_text("utf-8")
    assert [name for name in [*c.__all__, *c.plots.__all__] if f"`{name}`" not in page] == []


def test_the_files_that_the_source_points_to_exist():
    for source in (ROOT / "classics").rglob("*.py"):
        for path in re.findall(
            r"\b(?:tests|docs|datasets)/[\w/-]+\.(?:py|md)", source.read_text("utf-8")
        ):
            assert (ROOT / path).exists(), f"{source.name}: {path}"
