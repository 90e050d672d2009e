title: Evolving Networks
author: the Evolving Networks contributors
copyright: "2027"
only_build_toc_files: true
# only_build_toc_files alone would still publish .venv
exclude_patterns: [".*", "**/.*", "_build", "book/speed/*"]

# Your repository's address turns on the launch buttons: https://github.com/NAME/REPOSITORY
repository:
  url: ""
  branch: main
launch_buttons:
  notebook_interface: jupyterlab
  binderhub_url: https://mybinder.org
  jupyterhub_url: ""  # your institution's hub, for a second button

execute:
  execute_notebooks: cache
  timeout: 600
  exclude_patterns: ["exercises/*"]
  stderr_output: remove-warn  # so a warning in a notebook stops the build

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

bibtex_bibfiles: [book/references.bib]

html:
  favicon: book/static/favicon.svg
  extra_footer: Text and figures CC BY 4.0, code MIT.

sphinx:
  extra_extensions:
    - course_tools.publishing.book
    - sphinx-mathjax-offline
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
  recursive_update: true  # or html_theme_options below would displace the launch buttons
  config:
    autodoc_member_order: bysource
    autodoc_typehints: none
    bibtex_cite_id: "cite-{key}"
    html_context: {default_mode: auto}
    html_css_files: [course.css]
    html_js_files: [[course.js, {defer: defer}]]
    html_static_path: [book/static]
    html_theme_options:
      navbar_persistent: []  # or the theme shows two search bars
      use_download_button: true
    myst_heading_anchors: 3
    napoleon_use_ivar: true
    nb_code_prompt_hide: Hide the code
    nb_code_prompt_show: Show the code
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true
