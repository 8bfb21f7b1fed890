"""Group what opinions are about into named themes."""
