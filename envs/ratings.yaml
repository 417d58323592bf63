# Reading tables of ratings.
channels:
  - conda-forge
dependencies:
  - python==3.12.15
  - beautifulsoup4==4.15.0
  - numpy==2.4.6
  - openpyxl==3.1.5
  - platformdirs==4.13.0
  - pydantic==2.14.1
  - xopen==2.1.0
  - pip==26.2.1
  - pip:  # no conda-forge build was to be had
      - clevercsv==0.8.5
      - simplemma==2.0.0
