"""The code of the lessons: plain modules that compute and return records."""
