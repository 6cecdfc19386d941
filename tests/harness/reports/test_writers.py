"""Every kind of finding goes through every writer, whether or not it counts."""

from dataclasses import replace
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import pytest

from lsqcert.reports import html, json_report, junit, markdown
from lsqcert.reports.model import Check, Kind

STORED = json_report.load(Path(__file__).parents[2] / "formats" / "v1" / "report.json")


@pytest.mark.parametrize("answered", [True, False])
@pytest.mark.parametrize("counts", [True, False], ids=["finding", "remark"])
@pytest.mark.parametrize("kind", get_args(Kind))
def test_every_kind_in_every_writer(kind, counts, answered):
    (result,) = STORED.results
    verdict, first = "fragile" if counts else "certified", result.findings[0]
    arguments = {**first.counterexample, "X": [[123456.0]]}
    history = {"history": [arguments] * 5} if kind == "depends-on-history" else {}
    finding = replace(first, kind=kind, verdict=verdict, counterexample=arguments | history)
    if not answered:
        finding = replace(finding, got=None, error=None, diagnosis=None, broken_law=None)
    result = replace(
        result,
        verdict=verdict,
        findings=[finding] * counts,
        remarks=[finding] * (not counts),
        checks=[Check("deck", "hard", 1, [0] * counts, "")],
        regressions=["it is slower."],  # so that the Markdown has the details of a remark too
    )
    report = replace(STORED, results=[result], requirement="certified")
    for text in (repr(report), markdown.dumps([result], 0), html.dumps(report)):
        assert "X = [[123456]]" in text
        assert ("not counted" in text.lower()) != counts
    assert json_report.loads(report.to_json()) == report
    failure = ElementTree.fromstring(junit.dumps(report)).find(".//*[@name='deck[hard]']/failure")
    assert kind in failure.text if counts else failure is None


def test_a_report_of_the_first_version_is_shown_whole():
    (result,) = STORED.results
    for text in (repr(STORED), markdown.dumps([result], 0), html.dumps(STORED)):
        for finding in result.findings:
            assert f"{finding.failures} of {result.classes[finding.input_class]}" in text


def test_markdown_stays_within_githubs_limit(tmp_path):
    (page := tmp_path / "page.md").write_text("x" * 1_000_000 + "\n")
    markdown.append(page, STORED.results * 100, 0)
    text = page.read_text(encoding="utf-8")
    assert 1_020_000 < page.stat().st_size < 2**20
    assert text.count("```") % 2 == 0
    assert "The rest is left out" in text
