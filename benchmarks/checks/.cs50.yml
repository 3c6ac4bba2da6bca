check50:
  checks: nine_dialogues.py
