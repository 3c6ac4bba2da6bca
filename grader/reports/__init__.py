"""Views of result data: terminal, JSON, JUnit, HTML and platform formats."""
