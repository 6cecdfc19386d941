"""The report as JUnit XML: a suite for each result, and a test for each check."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from . import failing_tests
from .json_report import Report
from .model import Result
from .terminal import unmet_stability
from .wording import printable, variant


def dumps(report: Report) -> str:
    root = Element("testsuites", name="lsqcert")
    for result in report.results:
        name = printable(f"{result.subject} {variant(result)}")
        suite = SubElement(root, "testsuite", name=name)
        for test, failure, skipped in _tests(result, report):
            case = SubElement(suite, "testcase", classname=name, name=printable(test))
            if failure:
                SubElement(case, "failure", message=failure.partition("\n")[0]).text = failure
            elif skipped:
                SubElement(case, "skipped", message=printable(skipped))
    for element in (root, *root):
        element.set("errors", "0")
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")):
            element.set(count, str(len(element.findall(f".//{tag}"))))
    del root.attrib["skipped"]  # the schema of Jenkins has it on suites only
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, "unicode") + "\n"


def _tests(result: Result, report: Report) -> Iterator[tuple[str, str, str]]:
    """Yield each test's name, why it fails, and why it was skipped."""
    requirement = report.requirement
    failing = {c.id: failing_tests.failing_findings(c, result, requirement) for c in result.checks}
    for check in result.checks:
        if (failure := failing_tests.failure(check, result, failing)) is None:
            yield check.id, "", "" if check.problems else check.detail
        else:
            yield (check.id, "", failure.text) if failure.repeats else (check.id, failure.text, "")
    if requirement not in ("right", "certified"):
        yield "stability", unmet_stability(result, requirement), ""
    if report.settings.get("baseline"):
        yield "baseline", "\n".join(map(printable, result.regressions)), ""
