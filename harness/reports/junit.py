"""The report as JUnit XML: a suite for each result, and a test for each check."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .json_report import Report
from .model import Result
from .terminal import explain, printable, unmet_stability, variant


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
    for check in result.checks:
        yield check.id, explain(check, result, requirement), "" if check.problems else check.detail
    if requirement not in ("right", "certified"):
        yield "stability", unmet_stability(result, requirement), ""
    if report.settings.get("baseline"):
        yield "baseline", "\n".join(map(printable, result.regressions)), ""
