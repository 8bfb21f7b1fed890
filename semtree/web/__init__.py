"""The app: a package for each page, and what they share. Only this package imports Streamlit."""
