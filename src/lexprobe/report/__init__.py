"""The report's page, its templates and the drawing kit."""
