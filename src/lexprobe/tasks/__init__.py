"""A folder for each subject, with its maths, its tables, its jobs and its chapter of the report."""
