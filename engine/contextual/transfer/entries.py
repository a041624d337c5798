"""The ways to use a pretrained model on a task with labels."""

from dataclasses import dataclass

from engine.entries import Entry, Table
from engine.messages import N_


@dataclass(frozen=True, kw_only=True)
class Method(Entry):
    model: str = "bert"  # whose vocabulary it uses, and whose weights if it `is_pretrained`
    is_pretrained: bool = True
    is_frozen: bool = False  # a small task model reads its features; otherwise all of it is trained
    reads_translator: bool = False  # its features come from a translator's encoder instead
    mixes_layers: bool = False  # its features are a learned mix of all layers, and not the top one


METHODS = Table(
    "engine.contextual.transfer",
    Method(name="bert", label=N_("BERT, fine-tuned")),
    Method(name="gpt", label=N_("GPT, fine-tuned"), model="gpt"),
    Method(name="scratch", label=N_("BERT from scratch"), is_pretrained=False),
    Method(name="elmo", label=N_("ELMo, frozen"), model="elmo", is_frozen=True, mixes_layers=True),
    Method(name="taglm", label=N_("TagLM, frozen"), model="elmo", is_frozen=True),
    Method(name="cove", label=N_("CoVe, frozen"), is_frozen=True, reads_translator=True),
    Method(name="plain", label=N_("Task model alone"), is_pretrained=False, is_frozen=True),
)
