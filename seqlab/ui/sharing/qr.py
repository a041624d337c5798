"""A link as a QR code."""

import segno
import streamlit as st

from seqlab.language import _

LONGEST = 1500  # characters; beyond this, a phone cannot read it from a wall


def show_qr(link: str) -> None:
    if len(link) > LONGEST:
        st.info(_("This link is too long for a QR code."))
    else:
        code = segno.make(link, error="L", micro=False).svg_data_uri(light="white", omitsize=True)
        st.html(f'<img alt="{_("The link as a QR code")}" style="width:100%" src="{code}">')
