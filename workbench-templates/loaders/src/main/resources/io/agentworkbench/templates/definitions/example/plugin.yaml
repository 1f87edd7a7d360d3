name: example
description: A brief in Chinese or English, and a Python script that asks before it writes.
workflows:
  - workflows/brief.yaml
  - workflows/demo-script.yaml
intents:
  - intents/brief-zh.yaml
  - intents/brief-en.yaml
roles:
  - roles/brief-writer.md
scripts:
  - scripts/note.py
