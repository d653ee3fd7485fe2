"""The table of docs/auditing.md: eight criteria against every law, at the default budget.

Run with `python -m benchmarks.audit_table`.
"""

from dlfe import hda, lda, mmi
from dlfe.criteria.literature import bhattacharyya, pca, quadratic_information, saon, trace_ratio
from theorems import audit

CRITERIA = (lda, hda, mmi, trace_ratio, saon, bhattacharyya, quadratic_information, pca)
COLUMNS = ("Criterion", "Basis", "Affine", "Labels", "Monotone", "HOG", "KAH", "ZIL")


def row(criterion, **options):
    cells = [
        f"holds ({finding.instances})" if finding.verdict == "holds" else f"**{finding.verdict}**"
        for finding in audit(criterion, **options).values()
    ]
    return f"| `{criterion.name}` | {' | '.join(cells)} |"


def main():
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for criterion in CRITERIA:
        print(row(criterion), flush=True)


if __name__ == "__main__":
    main()
