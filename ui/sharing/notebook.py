"""A script on the engine's public API that trains a run again, and prints its numbers."""

from engine.runs.store import Run


def script(run: Run) -> str:
    """It names every setting, so a later change of the defaults cannot change it."""
    source, settings = run.source, run.spec.model_dump(exclude={"data"})
    if source.base:
        settings["text"] = source.base.name or source.base.id
    lines = [
        "import engine",
        "",
        "run = engine.train(",
        f"    {run.spec.task!r},",
        f"    data={source.name or source.id!r}," + "  # the path of your file" * bool(source.path),
        *(f"    {name}={value!r}," for name, value in settings.items()),
        ")",
        "for point in run.points:",
        "    print(point.step, point.metrics)",
        "print(run.spec.baselines(run.source))",
        "print(engine.examine(run))",
    ]
    return "\n".join(lines) + "\n"
