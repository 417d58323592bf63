"""What a job is, and the jobs that make spaces. The Snakefile loads these, so they use no NumPy."""
