"""Changes of settings that cure a fault.

A remedy is offered only for the tasks on which tests/doctor/test_remedies.py shows that it helps, over
several seeds and data sets.
"""

from dataclasses import dataclass, field

from engine.doctor.criteria import TRAINING, Background, Changes
from engine.messages import Message
from engine.nn.cells import CELLS, LSTM
from engine.runs.spec import Spec
from engine.runs.store import Point
from engine.runs.topics import TASKS

TESTED_ON = {
    "usual-training": set(TASKS),
    "more-data": {"language-model", "translation", "kernel-regression", "fine-tune"},
    "stop-earlier": {"language-model"},
    "direct": {"forecast"},
    "clipping": {"recall"},
    "gates": {"recall"},
}
ODD = 3  # times the usual setting, or that part of it
FAINT = 1e-3  # of the gradient
SAFE_STEP = 0.25  # the rate times the longest gradient, at which plain SGD trains a small RNN
BOLD_RATES = (0.5, 2)


@dataclass(frozen=True)
class Remedy:
    name: str = ""
    advice: Message = field(default_factory=lambda: Message("No change of settings is known to help here."))
    changes: Changes = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.changes)


def usual_training(spec: Spec, known: Background) -> Remedy:
    """If the training is far from the default. Otherwise the fault lies elsewhere."""
    own, usual = spec.model_dump(), known.usual.model_dump()
    length = "epochs" if "epochs" in own else "steps"
    if own["learning_rate"] > ODD * usual["learning_rate"]:
        advice = Message("Its steps are too large. Go back to the default training.")
    elif own.get("optimiser") != usual.get("optimiser"):
        advice = Message("This optimiser needs careful tuning. Go back to the default training.")
    elif ODD * own["learning_rate"] * own[length] < usual["learning_rate"] * usual[length]:
        advice = Message("Its steps are too small or too few. Go back to the default training.")
    else:
        return Remedy()
    differing = [name for name in own if name in TRAINING and own[name] != usual[name]]
    return _offered("usual-training", spec, advice, dict.fromkeys(differing))


def more_data(spec: Spec, known: Background) -> Remedy:
    return _offered("more-data", spec, Message("Use more of the data."), known.held_back)


def stop_earlier(spec: Spec, best: Point) -> Remedy:
    advice = Message("Stop earlier, before it starts to memorise.")
    return _offered("stop-earlier", spec, advice, {"steps": best.step})


def direct(spec: Spec) -> Remedy:
    advice = Message("It reads its own mistakes, and enlarges them. Predict each horizon directly.")
    return _offered("direct", spec, advice, {"strategy": "direct"})


def for_recall(spec: Spec, known: Background) -> Remedy:
    """The gradient either fails to reach the key, or reaches it and is followed too boldly."""
    own = spec.model_dump()
    has_gates = bool(CELLS[own["model"]].keep_gate)
    is_cut = own["truncation"] != "full" and own["reach"] <= own["lag"]
    if known.gradient < FAINT or is_cut:
        advice = Message(
            "The gradient does not reach the key. That takes gates, a gate bias, and no truncation."
        )
        gated = {} if has_gates else {"model": LSTM.name}
        reaching = {"gate_bias": 4.0, "truncation": "full", **gated}
        changes = {name: value for name, value in reaching.items() if own[name] != value}
        usual = known.usual.model_dump()
        training = dict.fromkeys(name for name in own if name in TRAINING and own[name] != usual[name])
        return _offered("gates", spec, advice, changes | training)
    is_bold = own["optimiser"] == "sgd" and BOLD_RATES[0] <= own["learning_rate"] <= BOLD_RATES[1]
    if not has_gates and is_bold and not own["clip"]:
        advice = Message(
            "Before training, the gradient reached the key. Then a huge step spoiled the weights. "
            "Clip the gradient."
        )
        return _offered("clipping", spec, advice, {"clip": round(SAFE_STEP / own["learning_rate"], 2)})
    return usual_training(spec, known)


def _offered(name: str, spec: Spec, advice: Message, changes: Changes) -> Remedy:
    return Remedy(name, advice, changes) if changes and spec.task in TESTED_ON[name] else Remedy()
