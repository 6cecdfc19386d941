"""The laws of the Dantzig selector."""

from collections.abc import Iterator

from .... import oracle
from ...core.claims import coef_of, correlations_of, unconstrained
from ...core.law import Claim, Lab, law


@law("the slack bound", applies=unconstrained)
def slack_bound(lab: Lab) -> Iterator[Claim]:
    """If ``t`` is at least the 1-norm of a least-squares solution, the answer is one."""
    least = abs(lab.ask(oracle.ols).coef.entries()[lab.options.slopes]).sum(axis=0).max()
    if lab.args["t"].item() >= least:
        yield Claim("Xᵀr", correlations_of(lab, coef_of(lab)))
    for t in (least.ceil() + 1, least):
        yield Claim("Xᵀr under a slack bound", correlations_of(lab, coef_of(lab, t=t)))
