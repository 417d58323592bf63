"""The paper's table and figures, and what the report says about ratings."""
