"""The page, as a real browser builds it."""

import os
import re
import shutil
import subprocess

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_it_shows_the_tables_and_charts_and_a_subjects_words_stay_text(certify_source, tmp_path):
    source = """
        def fit(X, y):
            if X.shape[1] == 2:
                raise ValueError("</pre><img src=x><script>document.title = 1</script>")
            return lstsq(X, y)
    """
    certify_source(source, "--html=page.html")
    page = (tmp_path / "page.html").as_uri()
    command = [CHROMIUM, *FLAGS, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", page]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    assert "<title>lsqcert: wrong</title>" in dom
    assert "&lt;img src=x&gt;" in dom
    assert not re.search("<(img|script|link)", dom)
    assert dom.index('<table class="scope">') == dom.index("<table")
    assert ">real units</th>" in dom
    assert ">Longley</th>" in dom
    for style in ("limit", "passed", "missed"):
        assert re.search(f'class="dots {style}" d="M', dom)


def test_a_path_is_drawn_over_the_exact_one(certify_source, tmp_path):
    certify_source(
        "def fit(X, y): return [1, 0], [0 * X[0], lstsq(X, y)]", "--method=lar", "--html=p.html"
    )
    page = (tmp_path / "p.html").read_text(encoding="utf-8")
    assert page.index('<polyline class="exact"') < page.index('<polyline class="theirs"')
