"""A mistake is named when it is there, and no other is."""

import pytest


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("np.round(b, 4)", "rounded to 4 decimals"),
        ("[float(f'{v:.5g}') for v in b]", "rounded to 5 significant digits"),
        ("b.astype(int)", "cut to whole numbers"),
        ("np.linalg.pinv(X.astype('f')) @ y.astype('f')", "computes in float32"),
        ("np.linalg.solve(X.T @ X + 1e-4 * np.eye(len(b)), X.T @ y)", "ridge of about 0.0001 to"),
        ("np.linalg.solve(X.T @ X / len(y) + 1e-8 * np.eye(len(b)), X.T @ y / len(y))", "1e-08·n"),
        ("np.linalg.lstsq(X, y, rcond=1e-8)[0]", "e-09 of the largest are cut off"),
        ("np.linalg.lstsq(X, y, max(1e-13, min(0.99, 1e-5 / np.linalg.norm(X, 2))))[0]", "cut off"),
        ("b * X.std(axis=0)", "unit variance, and never scaled back"),
        ("-b", "wrong sign"),
        ("0 * b", "always zero"),
        ("b / 2", "0.5 times the right one"),
        ("b * len(y)", "n times the right one"),
        ("b * (len(y) - 1) / len(y)", "(n − 1)/n times"),
        ("descend(X, y)", "stops too early"),
        ("b * (1 + (len(y) == X.shape[1]))", "only when the design is square"),
        ("b + 0.01 * np.sin(b)", None),
        ("b * (1 + 0.1 * (np.linalg.cond(X) < 5))", "only when κ is small"),
    ],
)
def test_it_is_named(certify_source, answer, words):
    done = certify_source(f"""
        def descend(X, y):
            b = np.zeros(X.shape[1])
            for step in [np.linalg.norm(X, 2) ** -2] * 200:
                b += step * X.T @ (y - X @ b)
            return b
        def fit(X, y):
            b = lstsq(X, y)
            return {answer}
    """)
    diagnosis = done.result["findings"][0]["diagnosis"]
    assert words in diagnosis if words else diagnosis is None


def test_one_wrong_statistic_that_worsens_with_the_conditioning_is_diagnosed_safely(certify_source):
    source = """
        def fit(X, y):
            b, G = lstsq(X, y), X.T @ X
            variance = np.sum((y - X @ b) ** 2) / (len(y) - len(b))
            return {"coef": b, "stderr": np.sqrt(variance / np.diag(G))}
    """
    finding = certify_source(source, "--method=ols-inference").result["findings"][0]
    assert (finding["verdict"], finding["symptom"]) == ("wrong", "stderr")
