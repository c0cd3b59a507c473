"""All the substrate's experiments, beside the published figures."""

from anima_engine.lab.findings import Report, joined
from anima_engine.lab.substrate.cues import cue_recovery
from anima_engine.lab.substrate.gating import gate_under_noise
from anima_engine.lab.substrate.motion import coupling_sweep, idle_activity
from anima_engine.lab.substrate.regimes import regime_changes

EXPERIMENTS = (idle_activity, coupling_sweep, gate_under_noise, cue_recovery, regime_changes)


def substrate(seeds: int = 5) -> Report:
    return joined(*(experiment(seeds) for experiment in EXPERIMENTS))
