"""Runs a report's counterexamples again."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..oracle.errors import InputError
from ..properties import Problem, method_named, pose
from ..reports.model import Finding, Report, Result
from ..subjects.subject import Subject
from .job import Job
from .rules import CHANGES_INPUT, Rules
from .session import Session

_RECORDED = ("timeout", "tol", "penalty_scale")


def replay(report: Report, subject: Any = None, **keywords: Any) -> Report:
    """Return the report with ``reproduced`` set on each finding.

    A report names its subjects, and never holds code or a command that is run from it.
    """
    given = {name: report.settings.get(name) for name in _RECORDED} | keywords
    return replace(report, results=[_result(each, subject, given) for each in report.results])


def _result(result: Result, named: Any, keywords: Mapping[str, Any]) -> Result:
    if not result.findings and not result.remarks:
        return result
    if not (named or keywords.get("command") or result.loadable):
        raise InputError(f"the report cannot load {result.subject}: give --subject or --command")
    # A built-in has usual options of its own, so those left at their defaults are spelled out.
    options = vars(method_named(result.method).options(**result.options))
    job = Job(named or result.subject, result.method, {**keywords, **options})
    subject = job.subjects[0]
    settings = job.settings_for(subject)
    with job.launch(subject) as runner:
        session = Session(runner, settings)
        findings, remarks = (
            [replace(f, reproduced=_recurs(f, subject, session, settings.tol)) for f in found]
            for found in (result.findings, result.remarks)
        )
    return replace(result, findings=findings, remarks=remarks, version=runner.version)


def _recurs(finding: Finding, subject: Subject, session: Session, tol: float | None) -> bool:
    def posed(arguments: Any) -> Problem:
        if not isinstance(arguments, dict):
            raise InputError("a counterexample in the report is not a mapping of arguments")
        problem = pose(subject.method, **{**arguments, **vars(subject.options)})
        return replace(session.scale.ours(problem), order=finding.order)

    arguments = dict(finding.counterexample)
    history = [posed(earlier) for earlier in arguments.pop("history", [])]
    trial = session.afresh(posed(arguments), history)
    faults = Rules(tol, habitual=finding.warnings).faults(trial)
    return any((fault == CHANGES_INPUT) == (finding.kind == "changes-input") for fault in faults)
