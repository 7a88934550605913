"""`classics simulate`: list the lessons, run one, or run all into a gallery."""

import argparse
from pathlib import Path
from string.templatelib import Template
from typing import Any

from classics.cli.files import save
from classics.cli.lessons import Lesson
from classics.cli.pages import page
from classics.cli.terminal import at_least, progress_bar
from classics.core.text import suggestion
from classics.data.downloads import NotDownloadedError

TOPICS = {
    "Overfitting": "smoothing rote_learning curse_of_dimensionality bias_variance scale_dependence",
    "Honest error estimates": "error_estimates selection_bias method_hacking",
    "Many dimensions": "neighbourhood_size cube_shell distance_concentration",
    "Case studies": "diabetes_discriminants embryo_stages microbiome_lasso easy_genes "
    "prostate_shrinkage heart_tree forest_insight boosting_margins tumour_comparison",
}
NAMES = " ".join(TOPICS.values()).split()


def register(commands: Any) -> None:
    """Add the command. Its options depend on the lesson, which parses them itself."""
    parser = commands.add_parser("simulate", help="list or run the simulations", add_help=False)
    parser.set_defaults(run=run, lesson_options=[])


def run(options: argparse.Namespace) -> None:
    """The first word that names a lesson, or 'all', says what to do."""
    words = options.lesson_options
    is_value = [
        False,
        *(word.startswith("--") and word != "--show" and "=" not in word for word in words),
    ]
    named = [i for i, word in enumerate(words) if not word.startswith("-") and not is_value[i]]
    if not named:
        if strange := {word for word in words if word.startswith("-")} - {"-h", "--help"}:
            raise ValueError(f"{min(strange)} needs a simulation. 'classics simulate' lists them.")
        return _list()
    name = words.pop(named[0]).replace("-", "_")
    if name == "all":
        parser = argparse.ArgumentParser("classics simulate all")
        parser.add_argument("--out", type=Path, default="classics-results", metavar="DIR")
        parser.add_argument("--seed", type=at_least(0), default=0, metavar="N")
        return _gallery(**vars(parser.parse_args(words)))
    if name not in NAMES:
        raise ValueError(
            f"There is no simulation {name!r}.{suggestion(name, NAMES)} 'classics simulate' lists "
            "them."
        )
    lesson = Lesson.named(name)
    return lesson.present(lesson.parse(words, f"classics simulate {name}"))


def _list() -> None:
    print("usage: classics simulate NAME|all [--out DIR] [--seed N] [--show] [--help]")
    for topic, names in TOPICS.items():
        print(f"\n{topic}")
        for name in names.split():
            print(f"  {name:25}{Lesson.named(name).title}")


def _gallery(out: Path, seed: int) -> None:
    contents, parts, progress = [], [], progress_bar("lessons") or _print_progress
    for topic, names in TOPICS.items():
        links = []
        for name in names.split():
            lesson = Lesson.named(name)
            progress(NAMES.index(name), len(NAMES))
            try:
                parts.append(_section(lesson, lesson.run(out, seed=seed), seed))
            except NotDownloadedError as error:
                print(f"\r{name} is left out. {error}")
                links.append(t"<li>{lesson.title} <i>Left out. {error}</i>")
            else:
                links.append(t'<li><a href="#{name}">{lesson.title}</a>')
        contents.append(t"<h3>{topic}</h3><ul>{links}</ul>")
    progress(len(NAMES), len(NAMES))
    save({out / "index.html": page("Lessons in supervised learning", [*contents, *parts])})
    print(f"The gallery of {len(parts)} lessons is {out / 'index.html'}")


def _print_progress(done: int, total: int) -> None:
    if done < total:
        print(f"{done + 1}/{total} {NAMES[done]}", flush=True)


def _section(lesson: Lesson, finding: str, seed: int) -> Template:
    name, title = lesson.name, lesson.title.rstrip(".")
    sentences = (text.partition(".") for text in lesson.paragraphs)
    texts = [t"<p><b>{lead}{stop}</b>{rest}</p>" for lead, stop, rest in sentences]
    return (
        t'<h2 id="{name}">{title}</h2>{texts[:2]}<img src="{name}.png" alt="{title}">'
        t'<p class="finding">{finding}</p>{texts[2:]}'
        t"<p><code>classics simulate {name} --seed {seed}</code> · "
        t'<a href="{name}.csv">the numbers</a></p>'
    )
