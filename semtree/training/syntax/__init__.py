"""Train the syntax models and the constituency parser."""
