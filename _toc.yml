format: jb-book
root: book/welcome
parts:
  - caption: Before you start
    chapters:
      - file: book/setup
      - file: book/notation
  - caption: "Part I: How networks grow"
    chapters:
      - file: notebooks/01_preferential_attachment
      - file: notebooks/02_advantage_of_the_first
      - file: notebooks/03_fitting_power_laws
  - caption: Practice
    chapters:
      - file: book/exercises
        sections:
          - glob: exercises/*
      - file: book/solutions
        sections:
          - glob: solutions/*
  - caption: Reference
    chapters:
      - file: book/data
      - file: book/api
      - file: book/speed
      - file: book/bibliography
      - file: book/contributing
