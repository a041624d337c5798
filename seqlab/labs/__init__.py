"""A lab as a value: the elements that a page in `pages/` gives, for one visit. No Streamlit."""
