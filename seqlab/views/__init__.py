"""Views: pure functions from a run's checkpoint and some inputs to a Figure. None of them needs Streamlit."""
