"""Writes the simulated samples beside this file. Run: python data/simulate.py"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit


def admissions() -> pd.DataFrame:
    generator = np.random.default_rng(7)
    first, second = generator.uniform(30, 100, (2, 100)).round(1)
    admitted = generator.random(100) < expit(-19 + 0.16 * first + 0.14 * second)
    return pd.DataFrame(
        {"Exam 1": first, "Exam 2": second, "Admitted": np.where(admitted, "Yes", "No")}
    )


def ring() -> pd.DataFrame:
    generator = np.random.default_rng(11)
    first, second = generator.uniform(-2, 2, (2, 150)).round(2)
    passed = generator.random(150) < expit(
        6 - 3.2 * first**2 - 3.8 * second**2 + 1.6 * first * second
    )
    return pd.DataFrame(
        {"Test 1": first, "Test 2": second, "Result": np.where(passed, "Pass", "Fail")}
    )


def visits() -> pd.DataFrame:
    generator = np.random.default_rng(5)
    patients = pd.DataFrame(
        {
            "Patient": [f"P{number:03}" for number in range(1, 151)],
            "Arm": generator.choice(["Placebo", "Drug"], 150),
            "Sex": generator.choice(["F", "M"], 150),
            "Age": generator.integers(25, 80, 150),
            "own": generator.normal(0, 1.2, 150),
        }
    )
    rows = patients.merge(pd.DataFrame({"Week": [2, 4, 8, 12]}), how="cross")
    benefit = (rows["Arm"] == "Drug") * np.where(rows["Sex"] == "F", 2.0, 0.3)
    relief = benefit + rows.pop("own") + 0.1 * rows["Week"] - ((rows["Age"] - 45) / 22) ** 2
    relief += generator.logistic(size=len(rows))
    rows["Pain"] = np.select([relief > 1.5, relief > -0.5], ["Slight", "Moderate"], "Severe")
    rows["Improved"] = np.where(relief > 0.5, "Yes", "No")
    return rows


if __name__ == "__main__":
    for sample in (admissions, ring, visits):
        path = Path(__file__).with_name(f"{sample.__name__}.csv")
        sample().to_csv(path, index=False, lineterminator="\n")
