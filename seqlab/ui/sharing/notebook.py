"""A script on the engine's public API that trains a run again, and prints its numbers."""

from engine.runs.store import Run


def script(run: Run) -> str:
    """It names every setting, so a later change of the defaults cannot change it."""
    source, settings = run.source, run.spec.model_dump(exclude={"data"})
    settings.pop("text", None)
    named = {"data": source} | ({"text": source.base} if source.base else {})
    lines = [
        "import engine",
        "",
        "run = engine.train(",
        f"    {run.spec.task!r},",
        *(
            f"    {name}={one.name or one.id!r}," + ("  # put your file's path here" if one.path else "")
            for name, one in named.items()
        ),
        *(f"    {name}={value!r}," for name, value in settings.items()),
        ")",
        "for point in run.points:",
        "    print(point.step, point.metrics)",
        "print(run.spec.baselines(run.source))",
        "print(engine.examine(run))",
    ]
    return "\n".join(lines) + "\n"
