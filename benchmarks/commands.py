"""Times whole commands beside a script that does the same job. Run: python -m benchmarks.commands

Each runs in a process of its own, so imports count. Times are CPU seconds. It needs Linux or macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

SCRIPT = """
import sys, pandas as pd, statsmodels.api as sm
data = pd.read_csv(sys.argv[1])
fit = sm.Logit(data.iloc[:, -1], sm.add_constant(data.iloc[:, :-1])).fit(disp=0)
scored = data.assign(probability=fit.predict(), prediction=(fit.predict() >= 0.5).astype(int))
with pd.ExcelWriter(sys.argv[2], engine="xlsxwriter") as book:
    fit.summary2().tables[1].to_excel(book, sheet_name="Model")
    scored.to_excel(book, sheet_name="Data", index=False)
"""


def run(words, repeats):
    """The least CPU seconds, and the peak memory in MB."""
    figures = []
    for _ in range(repeats):
        process = subprocess.Popen([sys.executable, *map(str, words)], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, words
        peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        figures.append((usage.ru_utime + usage.ru_stime, peak))
    return min(figures)


def write_tables(folder, rows, seed):
    """Called in a process of its own, as a child's peak memory starts from its parent's."""
    import numpy as np
    import pandas as pd

    from benchmarks.common import awkward_table

    def table(height):
        x, y = awkward_table(height, 10, seed)
        return pd.DataFrame(x).add_prefix("v").assign(y=y.astype(int))

    table(rows).to_csv(folder / "numbers.csv", index=False, float_format="%.6g")
    small = table(rows // 5)
    small.insert(0, "site", np.random.default_rng(seed).choice(list("ABCD"), len(small)))
    small.to_csv(folder / "mixed.csv", index=False, float_format="%.6g")
    small.loc[small.index[small["y"] == 0][:12], "site"] = "E"
    small.to_csv(folder / "separated.csv", index=False, float_format="%.6g")


def command(name, data, folder, *flags):
    output = folder / ("out.xlsm" if name == "workbook" else "out.xlsx")
    return ["-m", "xl_logreg", name, data, "-o", output, "--force", *flags]


def pairs(folder, rows):
    """By key: the work, our command, what it is set against, and that one's command."""
    numbers, numpy = folder / "numbers.csv", ["-c", "import numpy"]
    script = ["-c", SCRIPT, numbers, folder / "script.xlsx"]
    found = {
        flag: (f"`--{flag}`", ["-m", "xl_logreg", f"--{flag}"], "importing numpy", numpy)
        for flag in ("version", "help")
    }
    for name in ("report", "workbook"):
        found[name] = f"`{name}`, {rows:,} x 10", command(name, numbers, folder), "script", script
    found["separated"] = (
        f"`report`, {rows // 5:,} rows, one separated level",
        command("report", folder / "separated.csv", folder),
        "without it",
        command("report", folder / "mixed.csv", folder),
    )
    if reference := os.environ.get("XL_LOGREG_REFERENCE"):
        own = command("report", Path(reference, "real/mushrooms.csv"), folder, "--outcome=type")
        found["mushrooms"] = "`report`, mushrooms.csv", own, "`--lambda 1`", [*own, "--lambda=1"]
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", nargs="*", help="rows to run, such as report; default: all")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--alone", action="store_true", help="skip the comparisons")
    arguments = parser.parse_args()
    print("| Work | Seconds | Peak MB | Against | Seconds | Peak MB | Ours / theirs |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as name:
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_tables, Path(name), arguments.rows, arguments.seed).result()
        for key, (work, ours, against, theirs) in pairs(Path(name), arguments.rows).items():
            if key in (arguments.keys or [key]):
                time, peak = run(ours, arguments.repeats)
                row = f"| {work} | {time:.2f} | {peak:,.0f} |"
                if not arguments.alone:
                    other, its_peak = run(theirs, arguments.repeats)
                    row += f" {against} | {other:.2f} | {its_peak:,.0f} | {time / other:.2f} |"
                print(row, flush=True)


if __name__ == "__main__":
    main()
