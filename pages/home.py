"""Home: what SeqLab is, and the map of the course."""

from base64 import b64encode

import streamlit as st

from seqlab.labs.course import LABS
from seqlab.language import ASSETS, _
from seqlab.ui.memory import remember, visitor
from seqlab.ui.navigation import page_of

st.header(_("Train a sequence model live, and look inside."), anchor=False)
promises = {
    "bolt": (_("Live"), _("Models learn on this computer while the class watches, on our data or on yours.")),
    "balance": (_("Honest"), _("Every score is on held-out data, beside a baseline that is hard to beat.")),
    "fast_rewind": (
        _("Rewindable"),
        _("One slider moves every picture through training, to show when structure appears."),
    ),
}
for column, (icon, (word, meaning)) in zip(st.columns(3), promises.items(), strict=True):
    column.markdown(f":primary[:material/{icon}: **{word}**]  \n{meaning}")

answered = {key.partition(".")[0] for key in visitor().answers.read()}
latest = max((number for number, lab in enumerate(LABS) if lab.path in answered), default=0)
with st.container(horizontal=True, vertical_alignment="center"):
    label = _("Go on with: {title}", title=_(LABS[latest].title)) if answered else _("Start the course")
    if st.button(label, type="primary", icon=":material/school:"):
        remember("lesson.open", True)
        st.switch_page(page_of(LABS[latest]))
    st.caption(
        _("{count} labs, in order. Each has a short lesson: predict, run, and see why.", count=len(LABS)),
        width="stretch",
    )

with st.grid(max(2, min(len(LABS), 3)), min_column_width=300):
    for number, lab in enumerate(LABS, 1):
        with st.container(border=True, gap="xsmall", height="stretch"):
            st.caption(
                _(
                    "{number} · {section} · Dive into Deep Learning {book}",
                    number=number,
                    section=_(lab.section),
                    book=lab.book,
                )
                + (f" · :green[{_('Lesson begun')}]" if lab.path in answered else "")
            )
            st.subheader(_(lab.question), anchor=False)
            st.space("stretch")
            # st.image would load NumPy and Pillow first, and hold up the page.
            picture = b64encode((ASSETS / "pictures" / f"{lab.path}.svg").read_bytes()).decode()
            st.html(f'<img alt="" style="width:100%" src="data:image/svg+xml;base64,{picture}">')
            label = _("Open the lab: {title}", title=_(lab.title))
            st.page_link(page_of(lab), label=f":primary[**{label}**]", icon=":material/arrow_forward:")
