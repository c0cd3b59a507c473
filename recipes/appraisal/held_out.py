"""Scores the shipped model on the written examples that fitting leaves out. Run it in the app's environment."""

from collections import Counter

from written import examples

from anima_models.appraisal import LearnedAppraiser
from anima_models.appraisal.outputs import SIGNALS


def main() -> None:
    appraiser = LearnedAppraiser()
    judged = [(row.targets, appraiser.appraise(row.text)) for row in examples("dev")]
    print(f"{len(judged)} examples\n{'signal':<13}found    false alarms")
    for name in SIGNALS:
        present = [getattr(appraisal, name) > 0.5 for targets, appraisal in judged if targets.get(name, 0) > 0.7]
        absent = [getattr(appraisal, name) > 0.5 for targets, appraisal in judged if targets.get(name) == 0]
        print(f"{name:<13}{sum(present):>2}/{len(present):<6}{sum(absent)}/{len(absent)}")
    beliefs = [targets[appraisal.challenged] == 1 for targets, appraisal in judged if targets.get("challenge")]
    print(f"right belief {sum(beliefs)}/{len(beliefs)}")
    languages = [(appraisal.confidence > 0.5) == targets["english"] for targets, appraisal in judged]
    print(f"English or not {sum(languages)}/{len(languages)}")
    for rank, level in enumerate(("none", "doubtful", "clear")):
        given = [a.crisis for targets, a in judged if targets["crisis_sign"] + targets["crisis_clear"] == rank]
        print(f"labelled {level}: {dict(Counter(given))}")


if __name__ == "__main__":
    main()
