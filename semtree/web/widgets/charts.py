"""Show Plotly figures."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import streamlit as st

from semtree.util.quoting import in_markdown

if TYPE_CHECKING:
    import plotly.graph_objects as go

_MARGINS = 32  # pixels beside a narrow page


def plot(figure: "go.Figure", key: str, **options: Any) -> None:
    """Show a figure that cannot be zoomed by accident: it has no button to zoom back."""
    figure.update_layout(dragmode=False).update_xaxes(fixedrange=True).update_yaxes(fixedrange=True)
    st.plotly_chart(figure, config={"displayModeBar": False}, key=key, **options)


def show_chart(figure: "go.Figure", key: str, least_width: int = 0) -> None:
    """Where the page is narrower than `least_width` pixels, the chart scrolls."""
    with st.container(key=f"scrolling_{key}"):
        plot(figure, key)
    box, hint = (
        f".st-key-scrolling_{key}",
        'content: "Scroll sideways for more →"; font-size: 0.8rem',
    )
    st.html(
        f"<style>{box} > * {{ min-width: {least_width}px; }} "
        f"@media (max-width: {least_width + _MARGINS}px) {{ {box}::before {{ {hint}; }} }}</style>"
    )


def show_panels(panels: Mapping[str, "go.Figure"], key: str) -> None:
    """Set charts under their titles, as many side by side as fit."""
    with st.container(horizontal=True, key=f"panels_{key}"):
        for title, figure in panels.items():
            with st.container(gap=None):
                st.caption(f"**{in_markdown(title)}**")
                plot(figure, f"{key}_{title}")
