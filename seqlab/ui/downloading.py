"""The progress of a published model's download."""

import streamlit as st

from engine.contextual.published.fetching import Fetching
from seqlab.language import _
from seqlab.ui.serving.pace import mark_polling


def show_download(download: Fetching) -> None:
    @st.fragment(run_every=0.25)
    def bar() -> None:
        if download.is_over:
            st.rerun()
        size = download.model.size(weights=download.weights)
        told = _("Downloading: {done:.3g} of {size:.3g} MB", done=round(download.share * size, 1), size=size)
        st.progress(download.share, told)

    bar()
    mark_polling()
