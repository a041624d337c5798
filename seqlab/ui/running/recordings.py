"""A run that was opened from a file. It stands in for the trained one until a setting changes."""

import streamlit as st

from engine.messages import TransientError
from engine.runs.recording import Recording, check, read_manifest
from engine.runs.source import Source
from engine.runs.spec import Spec
from seqlab.labs.visit import Visit
from seqlab.language import _, say
from seqlab.ui.memory import opened, reopen, visitor


def open_recording(visit: Visit, spec: Spec, source: Source) -> None:
    """The run file that this lab was opened from, if any, and if it is still of these settings."""
    wanted = opened().get("recording")
    files = visitor().uploads("run") if wanted else []
    path = next((file.path for file in files if file.id == wanted), None)
    run, st.session_state.recording = visit.recorded(spec), None
    if not path:
        return
    if not (isinstance(run, Recording) and run.path == path):
        manifest = read_manifest(path)
        if spec.among(manifest.spec) != spec or [data.id for data in manifest.data] != source.ids:
            reopen(recording="")
            if not opened().get("touched"):
                raise TransientError(
                    "This run file's settings cannot be used here. Trying again trains a new run."
                )
            return
        run = Recording(spec, source, path)
    if warning := visit.run_job(_("Checking the run file…"), check, run.handle):
        st.warning(say(warning))
    st.session_state.recording = run
