# Vectors from Hugging Face encoders.
channels:
  - conda-forge
dependencies:
  - python==3.12.15
  - numpy==2.4.6
  - pydantic==2.14.1
  - pytorch-cpu==2.13.0
  - threadpoolctl==3.7.0
  - transformers==5.17.0
  - xopen==2.1.0
  - pip==26.2.1
  - pip:  # no conda-forge build was to be had
      - simplemma==2.0.0
