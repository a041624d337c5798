"""The labs, as Streamlit's pages."""

import streamlit as st

from seqlab.labs.course import LABS, Lab
from seqlab.language import _
lazy from seqlab.ui.painter import paint


def page_of(lab: Lab) -> st.Page:
    """It has no icon: the browser would fetch that from Google, to show it in the tab."""
    return st.Page(lambda: paint(lab), title=_(lab.title), url_path=lab.path)


def link_to_next(lab: Lab) -> None:
    if lab is not LABS[-1]:
        following = LABS[LABS.index(lab) + 1]
        label = _("Next lab: {title}", title=_(following.title))
        st.page_link(page_of(following), label=label, icon=":material/arrow_forward:")
