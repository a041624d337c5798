from streamlit.testing.v1 import AppTest


def page_whose_first_save_is_cut_short():
    import streamlit as st

    from seqlab.ui.widgets import bind

    def save(text):
        if not st.session_state.get("was_cut"):
            st.session_state.was_cut = True
            st.stop()  # as Streamlit does when another click arrives
        st.session_state.saves = [*st.session_state.get("saves", []), text]

    value = st.session_state.get("saves", ["old"])[-1]
    st.text_input("Text", value, **bind("text", value, save))


def test_typed_text_outlives_a_click_that_cuts_its_callback_short():
    app = AppTest.from_function(page_whose_first_save_is_cut_short, default_timeout=60).run()
    app.text_input[0].set_value("new").run()
    app.run().run()
    assert (app.text_input[0].value, app.session_state.saves) == ("new", ["new"])
