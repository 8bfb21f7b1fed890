site_name: semtree
site_description: See why a text is positive or negative
strict: true
use_directory_urls: false  # so that the site also opens from a folder
exclude_docs: |
  *.py
  __pycache__/
not_in_nav: /trained_models/
validation:
  anchors: warn
  unrecognized_links: warn
hooks: [docs/site_hooks.py]
theme:
  name: material
  font: false  # the site loads nothing from elsewhere
  features: [navigation.sections, navigation.footer, content.code.copy]
markdown_extensions:
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [docs/site_hooks.py:FieldComments]
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            show_labels: false
            show_if_no_docstring: true
            separate_signature: true
            show_signature_annotations: true
            show_overloads: false
            docstring_section_style: list
            members_order: source
            inherited_members: true
            filters: ["!^_", "!^(EXTRA_KEYS|json_value|network|parse_forms|matcher|of)$"]

nav:
  - Home: README.md
  - Tutorials:
      - From a spreadsheet to a report: tutorial-report.md
      - From a sentence to a correction: tutorial-tree.md
  - How to:
      - Install: install.md
      - Use the app: app.md
      - Report on reviews: reviews.md
      - Explain a whole file: files.md
      - Explain texts in code: usage.md
      - Add your own words: lexicon.md
      - Question a tree: questions.md
      - Teach a model: teaching.md
      - Use pandas and spaCy: ecosystem.md
      - Train a model: training.md
      - Extend semtree: extending.md
  - Explanation:
      - The method: model.md
      - The grammar: grammar.md
      - The limits: limits.md
      - Syntax models: syntax.md
      - The study: study.md
  - Reference:
      - Commands: commands.md
      - Library: api.md
      - Input and output: formats.md
      - Results: results.md
      - Speed: speed.md
      - Terms: terms.md
      - Changelog: CHANGELOG.md
      - Contributing: CONTRIBUTING.md
