"""semtree inside other tools: pandas tables and spaCy pipelines."""
