"""Every code example runs, every link leads somewhere, and the generated page is current."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from theorems.runner.catalogue import all_claims, claims_page

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def text_of(page):
    return page.read_text(encoding="utf-8")


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", text_of(page), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [p for p in PAGES if python_blocks(p)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    script = tmp_path / "page.py"
    script.write_text("\n".join(python_blocks(page)), encoding="utf-8")
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_resolve(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "code", text_of(page), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_claims_page_is_current():
    remedy = "python -m theorems.runner.catalogue > docs/claims.md"
    assert text_of(ROOT / "docs" / "claims.md") == claims_page(), remedy


def test_every_false_claim_is_explained():
    explained = text_of(ROOT / "docs" / "errata.md") + text_of(ROOT / "docs" / "theory.md")
    ids = {claim.id for claim in all_claims()}
    for claim in all_claims():
        if claim.kind or claim.extension:
            assert f"`{claim.id}`" in explained
        if claim.kind not in (None, "sharpness"):
            assert f"{claim.id}-repaired" in ids
