"""How figures are written."""


def number(value: float, decimals: int = 1, *, signed: bool = False) -> str:
    """Write a figure with a true minus sign, and without one if it rounds to zero."""
    return f"{value:{'+' * signed}z,.{decimals}f}".replace("-", "−")


def signed(value: float, decimals: int = 1) -> str:
    return number(value, decimals, signed=True)
