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


def _customers(seed: int, first: int, years: list[int]) -> pd.DataFrame:
    """Churn follows the contract, the months as a customer and the calls to support, alone."""
    generator, size = np.random.default_rng(seed), len(years)
    contract = generator.choice(["Monthly", "One year", "Two years"], size, p=[0.55, 0.25, 0.2])
    months, calls = generator.integers(1, 73, size), generator.poisson(1.5, size)
    regions = ["North", "South", "East", "West", "Islands", "Abroad"]
    score = -0.3 - 0.03 * months + 0.45 * calls
    score -= 1.1 * (contract == "One year") + 1.9 * (contract == "Two years")
    table = pd.DataFrame(
        {
            "Customer": [f"C{number:05d}" for number in range(first, first + size)],
            "Year": years,
            "Region": generator.choice(regions, size, p=[0.3, 0.27, 0.21, 0.2, 0.01, 0.01]),
            "Contract": contract,
            "Months": months,
            "Support calls": calls,
            "Age": pd.array(generator.integers(18, 80, size), "Int64"),
            "Monthly fee": generator.uniform(20, 90, size).round(2),
            "Churned": np.where(generator.random(size) < expit(score), "Yes", "No"),
        }
    )
    for name, share in {"Age": 0.1, "Months": 0.03, "Contract": 0.02}.items():
        table[name] = table[name].mask(generator.random(size) < share)
    return table


def churn() -> pd.DataFrame:
    return _customers(3, 1, [2023] * 900 + [2024] * 300)


def customers() -> pd.DataFrame:
    """Next month's: no outcome yet, and a contract that is new."""
    table = _customers(4, 1201, [2025] * 100).drop(columns="Churned")
    table.loc[::25, "Contract"] = "Trial"
    return table


if __name__ == "__main__":
    for sample in (admissions, ring, visits, churn, customers):
        path = Path(__file__).with_name(f"{sample.__name__}.csv")
        sample().to_csv(path, index=False, lineterminator="\n")
