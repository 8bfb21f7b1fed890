"""What the app's pages share. Only this package imports Streamlit."""
