"""Code that runs in the keeper and in students' interpreters, never in the grader's.

It is loaded there as the top-level package `inside`, so it uses relative imports and the standard
library alone. Every module that it imports is paid for in each run, hence `_socket` and `_signal`
in place of their wrappers, and no `typing` at run time.
"""
