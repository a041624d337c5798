"""Reading lessons, and checking their claims. No Streamlit."""
