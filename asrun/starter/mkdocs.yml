site_name: My book

theme:
  name: material
  font: false
  features: [content.code.copy]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate

markdown_extensions:
  - admonition
  - footnotes
  - md_in_html
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.snippets:
      base_path: !relative $config_dir
      check_paths: true
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:mermaid2.fence_mermaid_custom
  - pymdownx.tabbed:
      alternate_style: true
  - toc:
      permalink: true

plugins:
  - search
  - markdown-exec:
      # Without this list, every page loads a script for markdown-exec's `pyodide` fence.
      languages: [python, py, pycon, bash, console]
  - mermaid2:
      # asrun puts the script here, so flowcharts need no network.
      javascript: assets/vendor/mermaid.min.js
  - asrun:
      notebooks: ["**/*.ipynb"]
