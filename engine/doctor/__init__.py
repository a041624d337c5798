"""The training doctor: a verdict on a run, the evidence for it, and a change of settings to try."""
