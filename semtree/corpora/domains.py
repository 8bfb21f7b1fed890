"""The domains of the Amazon corpus."""

AMAZON_DOMAINS = ("books", "dvd", "electronics", "kitchen")
