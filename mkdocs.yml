site_name: Beyond the Score
site_description: A short book for people who train classifiers and must decide whether to believe the result.
site_url: !ENV [SITE_URL, "http://localhost:8000/"]

nav:
  - Start here: index.md
  - Labels:
      - labels/one-wrong-label.md
      - labels/wrong-labels-in-real-data.md
  - Runs:
      - runs/loss-metric-errors.md
      - runs/change-one-thing.md
      - runs/library-record.md
      - runs/seven-rows.md
      - runs/your-own-data.md
  - Reference:
      - glossary.md
      - sections.md
  - Authoring:
      - authoring/index.md
      - authoring/cells.md
      - authoring/syntax.md
      - authoring/versions.md
      - authoring/cache.md
      - authoring/moving.md
      - authoring/markdown-exec.md
      - authoring/publishing.md
      - authoring/speed.md
      - authoring/architecture.md
      - authoring/book.md

theme:
  name: material
  custom_dir: assets/theme
  font: false
  favicon: favicon.svg
  icon:
    logo: material/chart-bell-curve-cumulative
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - toc.follow
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: Switch to light mode}

extra_css:
  - css/book.css
  - css/widgets.css

hooks:
  - presentation/runtime.py

watch:
  - assets/theme

extra:
  generator: false
  # Where readers' browsers get Python. `pyodide/` publishes the copy that `make pyodide` made.
  pyodide_url: !ENV [PYODIDE_URL, "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - footnotes
  - md_in_html
  - tables
  - toc:
      permalink: true
      toc_depth: 3
      # The default drops Chinese and Persian letters, which leaves anchors such as `_1`.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
  - pymdownx.details
  - pymdownx.highlight:
      pygments_lang_class: true
  - pymdownx.snippets:
      base_path: !relative $config_dir
      check_paths: true
      dedent_subsections: true
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:mermaid2.fence_mermaid_custom
  - pymdownx.tabbed:
      alternate_style: true

plugins:
  # Writes the index. assets/theme/js/search.js searches it, in all three languages.
  - search:
      lang: [en]
  - markdown-exec:
      ansi: "off"
      languages: [python, py, pycon, md]
  - mermaid2:
      javascript: assets/vendor/mermaid.min.js
  - asrun
  - i18n:
      docs_structure: suffix
      reconfigure_search: false
      languages:
        - locale: en
          name: English
          default: true
        - locale: zh
          name: 简体中文
          site_name: 分数之外
          site_description: 一本小书，写给训练分类器、并且要判断结果是否可信的人。
          nav_translations:
            Start here: 从这里开始
            Labels: 标签
            Runs: 训练与评估
            Reference: 附录
            Authoring: 作者手册（英文）
          theme:
            palette:
              - toggle: {name: 切换到深色模式}
              - toggle: {name: 切换到浅色模式}
          extra:
            translated: 本页由模型译自英文。
            original: 阅读英文原文
            untranslated: 本页只有英文版。
        - locale: fa
          name: فارسی
          site_name: فراتر از نمره
          site_description: کتابی کوتاه برای کسانی که دسته‌بند آموزش می‌دهند و باید تصمیم بگیرند نتیجه را باور کنند یا نه.
          nav_translations:
            Start here: آغاز
            Labels: برچسب‌ها
            Runs: آموزش و ارزیابی
            Reference: پیوست‌ها
            Authoring: راهنمای نویسندگان (انگلیسی)
          theme:
            palette:
              - toggle: {name: رفتن به حالت تیره}
              - toggle: {name: رفتن به حالت روشن}
          extra:
            translated: این صفحه را یک مدل زبانی از انگلیسی ترجمه کرده است.
            original: خواندن متن انگلیسی
            untranslated: این صفحه فقط به انگلیسی در دسترس است.
