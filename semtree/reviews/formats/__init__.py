"""Draw a report as HTML, as a workbook or as JSON."""

FORMATS = ("html", "xlsx", "json")
