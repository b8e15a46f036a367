"""Tune a heuristic solution with Optuna: python3 tune.py TRIALS a.cpp [flags of judge run].

It needs `pip install optuna scipy`. The solution reads each parameter from an environment
variable. Edit `suggest` to name yours.
Every trial is a recorded run, so `judge compare` ranks them afterwards.
"""

import json
import math
import subprocess
import sys

import optuna


def suggest(trial: optuna.Trial) -> dict[str, float]:
    return {"BIAS": trial.suggest_int("BIAS", -2000, 2000)}


def mean_log_score(trial: optuna.Trial, arguments: list[str]) -> float:
    """Logarithms give each seed the same weight, as relative scores do. Higher is better."""
    variables = [f"--env={name}={value}" for name, value in suggest(trial).items()]
    command = ["judge", "run", *arguments, *variables, "--events", "--quiet"]
    values: list[float] = []
    sign = 1
    with subprocess.Popen(command, stdout=subprocess.PIPE) as judge:
        assert judge.stdout is not None
        for event in map(json.loads, judge.stdout):
            if event["event"] == "start" and event["problems"]:
                sign = -1 if event["problems"][0]["objective"] == "minimize" else 1
            if event["event"] != "case" or event["verdict"] in ("JE", "SKIP"):
                continue
            if event["verdict"] == "AC":
                values.append(sign * math.log1p(event["score"]))
                # The pruner compares trials seed by seed, and the seeds come in a fixed order.
                trial.report(values[-1], len(values))
            if event["verdict"] != "AC" or trial.should_prune():
                judge.terminate()
                judge.communicate()
                raise optuna.TrialPruned
    if judge.returncode != 0:
        sys.exit("the solution could not be judged")
    return sum(values) / len(values)


def main() -> None:
    trials, *arguments = sys.argv[1:]
    pruner = optuna.pruners.WilcoxonPruner(p_threshold=0.05)
    study = optuna.create_study(direction="maximize", pruner=pruner)
    study.optimize(lambda trial: mean_log_score(trial, arguments), n_trials=int(trials))
    if not study.get_trials(states=[optuna.trial.TrialState.COMPLETE]):
        sys.exit("every trial failed a case; `judge run` shows why")
    print(
        " ".join(f"--env {name}={value}" for name, value in study.best_params.items())
    )


if __name__ == "__main__":
    main()
